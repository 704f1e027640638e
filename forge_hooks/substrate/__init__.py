"""The pre-action gate: what an agent should know before it edits. No model, no network.

`wording` reads the prompt, and `task` ties it to the repository. Each stage is a module whose
`run(task)` returns one of the records in `results`. `pipeline` runs them all in order, and
`concerns` runs only what the prompt hook needs.
"""
