"""C4.5 as Weka's J48 has it, and consolidated trees as its J48Consolidated has them."""
