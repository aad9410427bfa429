"""The drivers that follow PEP 249, and the libraries that hand out their cursors."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_PACKAGES = (
    *("psycopg", "psycopg2", "aiopg", "pg8000"),
    *("pymysql", "MySQLdb", "mysql.connector", "mariadb", "aiomysql", "asyncmy"),
    *("pymssql", "oracledb", "cx_Oracle", "django.db", "sqlalchemy", "flask_mysqldb"),
)

FRAMEWORK = Framework(
    name="dbapi",
    language="python",
    packages=_PACKAGES,
    tables=(
        TableCall(
            Names(*(f"{package}.*.callproc" for package in _PACKAGES)),
            keywords=("procname",),
            if_unresolved=("callproc",),
            is_routine=True,
        ),
    ),
)
