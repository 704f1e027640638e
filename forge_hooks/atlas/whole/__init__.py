"""The analysis of a whole repository, which a small one gets in place of a short walk.

Linking every reference is most of its cost, so `links` keeps the result between queries, as two
graphs over numbered `nodes`:

- `dependents` says what uses each definition, and gives the blast radius.
- `network` says what may run next, by the rules of `flow`. `walk` goes through it from the
  tests, `reach` says which arrive and how, and `likelihood` ranks them.
"""
