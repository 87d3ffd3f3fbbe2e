"""Outputs that stay on an NVIDIA GPU."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from terrella._library import Handle, ffi, lib, run
from terrella.errors import OutOfMemoryError

_DLPACK_CUDA = 2

_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def _python_function(name: str) -> Any:
    return ffi.cast("void *", ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)


_destructor = lib.trl_py_capsule_destructor(
    _python_function("PyCapsule_IsValid"), _python_function("PyCapsule_GetPointer")
)


def release(array: Any) -> None:
    if array:
        lib.trl_py_cuda_release(array)


class CudaArray:
    """An array in CUDA's memory, for `torch.from_dlpack` and its like, which share it with no copy.

    It is complete when it is handed out, is never overwritten, and outlives its renderer.
    """

    def __init__(
        self, memory: Handle, device: int, shape: tuple[int, ...], held: tuple[int, ...], dtype: DTypeLike
    ) -> None:
        """`held` is the shape that the memory has, of which the array may leave out a last channel."""
        self._memory = memory
        self._device = device
        self._strides = [math.prod(held[axis + 1 :]) for axis in range(len(held))]
        self.shape = shape
        self.dtype = np.dtype(dtype)

    def __repr__(self) -> str:
        return f"<terrella.CudaArray {self.shape} of {self.dtype} on cuda:{self._device}>"

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self._device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a CudaArray can only be shared where it is")
        kind, bits = self.dtype.kind.encode(), 8 * self.dtype.itemsize
        tensor = run(lib.trl_py_cuda_tensor, self._memory, kind, bits, len(self.shape), self.shape, self._strides)
        if not tensor:
            raise OutOfMemoryError("out of memory")
        return _new_capsule(_address(tensor), _address(lib.trl_py_capsule_name()), _address(_destructor))
