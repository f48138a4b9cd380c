"""The assembler for pqa_engine: from arithmetic on bounded numbers to a microcode ROM."""
