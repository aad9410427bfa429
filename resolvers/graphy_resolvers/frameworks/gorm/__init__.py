"""GORM, and XORM and Beego, whose models name their tables as its own do."""

from graphy_resolvers.binding.tables import TableCall, TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="gorm",
    language="go",
    packages=(
        "gorm.io/gorm",
        "github.com/jinzhu/gorm",
        "xorm.io/xorm",
        "github.com/go-xorm/xorm",
        "github.com/beego/beego",
        "github.com/astaxie/beego",
    ),
    tables=(
        TableSetting(None, "TableName"),
        TableCall(
            Names(
                "gorm.io/gorm*.Table",
                "github.com/jinzhu/gorm*.Table",
                "xorm.io/xorm*.Table",
                "github.com/go-xorm/xorm*.Table",
            ),
            if_unresolved=("Table",),
            takes_alias=True,
        ),
    ),
)
