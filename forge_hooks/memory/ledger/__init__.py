"""Claims about a repository, each with the evidence for it.

`entries` is the tracked format, `claim` works out confidence, `writing` guards what goes in, and a
`query` finds claims through the `index`. With no ledger in the repository, a query loads no more.
"""

FOLDER = ".forge/ledger"
SOLUTION = "solution"
ADVICE = ("lesson", "fact", "decision")
KINDS = (*ADVICE, SOLUTION)
ACTIVE = "active"
DORMANT = "dormant"
