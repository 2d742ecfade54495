"""Confines a program on Linux, with no privilege. docs/security.md says what that stops.

The host describes a `Sandbox` (settings.py), with the files that the program may read (shown.py).
All else runs in the program's guard, which makes a `Confinement` of it:

- Landlock decides which files the program may open (landlock.py).
- A seccomp filter lets harmless calls through, and hands the guard those that Landlock does not
  cover (seccomp.py). The guard answers them in files.py, sockets.py, processes.py and groups.py.
- The guard measures the program's memory, tasks and scratch folder (usage.py).

A program can change its memory after the guard has read it. So the guard lets the kernel go on
with a call only if the call's plain numbers, or Landlock, make it safe. Any other call the guard
makes itself, on the file or socket that it has checked.

A game waits for the guard's modules to load, so they do without `typing`, `re` and `enum`.

Only the first version of Landlock is used, so every kernel from 5.13 on enforces the same rules.
"""
