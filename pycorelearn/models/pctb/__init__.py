"""PCTBagging, as J48PartiallyConsolidated has it: a consolidated top, and under it a C4.5 tree for each sample."""
