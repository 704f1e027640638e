"""The TypeScript compiler, as one more test: the runners of tests strip types unchecked."""
