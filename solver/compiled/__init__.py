"""What the compiled parts of the solver share.

- kernel.py has the decorators that compile a function with numba, and instructions.py adds vector
  instructions.
- memo.py is the hash table of solved positions, and search.py the loop that drives a search.
- stacks.py and outs.py have small steps on a Stack.
"""
