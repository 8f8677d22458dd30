"""Limit the threads that numerical libraries start by themselves."""

_VARIABLES = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "VECLIB_MAXIMUM_THREADS",
)


def environment(threads: int) -> dict[str, str]:
    """The variables that set the limit. Each library reads its own when it is first imported."""
    return dict.fromkeys(_VARIABLES, str(threads))
