# The check of a whole number that comes from Python.

from cpython.number cimport PyNumber_Index


cdef int in_bounds(str what, object value, int low, int high) except? -1:
    cdef int number = PyNumber_Index(value) if low <= value <= high else low - 1
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {value}")
    return number
