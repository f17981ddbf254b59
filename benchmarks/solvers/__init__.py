"""One module for each solver, with one function for each kind of job.

A function sets the job up and returns (solve, read). Only `solve` is timed; `read` lists its values as text or
numbers. A peer builds its model while setting up. exactmc builds and validates its own inside `solve`.
"""
