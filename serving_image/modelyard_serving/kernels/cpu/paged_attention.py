"""The structures that paged_attention.h reads."""

import ctypes


class PagedLayer(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("keys", "values", "sinks")),
        *((name, ctypes.c_int64) for name in ("is_bfloat16", "kv_heads", "repeats")),
        *((name, ctypes.c_int64) for name in ("key_size", "value_size", "window")),
        *((name, ctypes.c_float) for name in ("scale", "softcap")),
    )


class Step(ctypes.Structure):
    _fields_ = (
        *(
            (name, ctypes.c_void_p)
            for name in ("slots", "positions", "query_starts", "block_tables", "copies")
        ),
        *((name, ctypes.c_int64) for name in ("tokens", "sequences", "table_width", "copy_count")),
    )
