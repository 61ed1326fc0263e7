// Only `__has_include` asks about this file.
