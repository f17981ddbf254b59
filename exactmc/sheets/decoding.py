"""Bytes to text."""

from exactmc.errors import InputError, Place, TooLarge

MAX_VALUES = 8_000_000
_WORDS_AND_GAPS = bytes(ord(" " if chr(byte) in ",;&|\t\r\n " else "x") for byte in range(256))

# A few accented names among numbers are too little to choose between all the code pages there are.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")


def decode(data: bytes, name: str) -> str:
    import chardet

    # Each value becomes an object that knows its place, which takes far more memory than its bytes do.
    if max(data.translate(_WORDS_AND_GAPS).count(b" x"), sum(map(data.count, b",;\t\n"))) > MAX_VALUES:
        raise TooLarge(f"the file holds more than {MAX_VALUES:,} values", at=Place(name))
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "")
    except (LookupError, UnicodeError):
        raise InputError("cannot read this as text; save it as UTF-8, or as xlsx", at=Place(name)) from None
