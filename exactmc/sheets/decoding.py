"""Bytes to text."""

from exactmc.errors import InputError, Place

# A few accented names among numbers are too little to choose between all the code pages there are.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")


def decode(data: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "")
    except (LookupError, UnicodeError):
        raise InputError("cannot read this as text; save it as UTF-8, or as xlsx", at=Place(name)) from None
