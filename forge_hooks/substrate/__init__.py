"""The pre-action gate: what an agent should know before it edits. No model, no network.

`wording` reads the prompt, `task` ties it to the repository, and each stage is a module whose
`run(task)` returns data that JSON can hold. `pipeline` runs them all in order, and `concerns` as
much of them as the prompt hook needs.
"""
