"""The names that Python itself supplies."""

import builtins
import sys

# These add to the running interpreter's, so that answers do not depend on which Python runs graphy.
_OTHER_VERSIONS_MODULES = """
    aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt distutils
    imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau
    telnetlib uu xdrlib __main__ _typeshed
"""
_OTHER_BUILTINS = """
    PythonFinalizationError WindowsError copyright credits exit help license quit reveal_type
    __annotations__ __builtins__ __cached__ __class__ __dict__ __file__ __module__ __path__
    __qualname__
"""
STDLIB = sys.stdlib_module_names | frozenset(_OTHER_VERSIONS_MODULES.split())
BUILTINS = (frozenset(dir(builtins)) | frozenset(_OTHER_BUILTINS.split())) - {"_"}
# Loaded before any search of the path, so no file of the repo can stand in for them.
NEVER_SHADOWED = frozenset(
    {"__future__", "__main__", "abc", "builtins", "codecs", "io", "os", "site", "sys", "time"}
)
