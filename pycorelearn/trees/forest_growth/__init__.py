"""Growing a forest's trees: wholly in compiled code where the options allow, and otherwise node by node."""
