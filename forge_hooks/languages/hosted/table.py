"""The hosts that we know. Each list is one string of words."""

from __future__ import annotations

ANY = "*"


class Host:
    """It runs a file that fits `paths`, and that shows any one of the other signs it lists."""

    def __init__(
        self,
        title: str,
        *,
        names: str = "",
        packages: str = "",
        paths: str = "",
        marks: str = "",
        declared: str = "",
        text: tuple[bytes, ...] = (),
    ) -> None:
        self.title = title
        self.names = names  # globals, and members that it adds to built-in objects
        self.packages = packages  # by their import names
        self.paths = paths  # one of these is part of the file's path, in lower case
        self.marks = marks  # a file beside or above it; `NAME=WORD` must also hold the word
        self.declared = declared  # a package that the project declares
        self.text = text  # what the file itself holds


LAMBDA = "template.yaml=AWS template.yml=AWS samconfig.toml serverless.yml serverless.yaml cdk.json"
PYTEST = (
    "pytest.ini .pytest.ini pytest.toml .pytest.toml conftest.py pyproject.toml=[tool.pytest "
    "setup.cfg=[tool:pytest] tox.ini=[pytest]"
)
MONGO_SHELL = (
    "db rs sh printjson printjsononeline print quit load sleep connect use tojson ObjectId ISODate "
    "NumberInt NumberLong NumberDecimal Decimal128 Long Int32 Double BinData UUID Timestamp DBRef "
    "MinKey MaxKey Mongo passwordPrompt _getEnv cat"
)


def _configs(tool: str) -> str:
    return " ".join(f"{tool}.config.{ending}" for ending in ("js", "ts", "mjs", "mts", "cjs"))


# fmt: off
PYTHON = (
    Host("pytest", packages="pytest _pytest", marks=PYTEST),
    Host("nox", packages="nox", paths="/noxfile.py"),
    Host("Invoke", packages="invoke", paths="/tasks.py"),
    Host("Conan", packages="conan conans", paths="/conanfile.py"),
    Host("Locust", packages="locust", paths="/locustfile"),
    Host("behave", packages="behave", marks="behave.ini .behaverc"),
    Host("Sphinx", names="tags", packages="sphinx docutils", paths="conf.py"),
    Host("Jupyter", names="c get_config load_subconfig", paths="_config.py"),
    Host("qutebrowser", names="c config", paths="qutebrowser/"),
    Host(
        "Databricks",
        names="spark dbutils display displayHTML sc sqlContext getArgument",
        packages="pyspark dlt delta databricks mlflow pandas numpy pyarrow",
        marks="databricks.yml databricks.yaml",
        declared="databricks-connect databricks-sdk databricks-dlt",
        text=(b"dbutils.fs.", b"dbutils.widgets.", b"dbutils.secrets.", b"import dlt\n"),
    ),
    Host(
        "Microsoft Fabric",
        names="spark sc display notebookutils mssparkutils",
        packages="pyspark delta notebookutils sempy",
        text=(b"# Fabric notebook source", b"# Synapse Analytics notebook source"),
    ),
    Host("AWS Glue", packages="awsglue pyspark boto3 botocore", text=(b"from awsglue",)),
    Host("AWS Lambda", packages="boto3 botocore", marks=LAMBDA, text=(b"def lambda_handler(",)),
    Host(
        "Snakemake",
        names="snakemake",
        packages="snakemake",
        marks="Snakefile snakefile workflow/Snakefile wrapper.py=snakemake",
        declared="snakemake",
    ),
    Host(
        "SCons and PlatformIO",
        names="Import Export Return env projenv DefaultEnvironment Environment SConscript Glob "
        "ARGUMENTS COMMAND_LINE_TARGETS BUILD_TARGETS AlwaysBuild Default Builder Action Dir File",
        packages="SCons platformio",
        marks="platformio.ini SConstruct",
    ),
    Host("lit", names="config lit_config", packages="lit", paths="/lit.cfg /lit.site. /lit.local."),
    Host("dmgbuild", names="defines", paths="dmg"),
    Host(
        "Home Assistant",
        packages="homeassistant voluptuous aiohttp yarl jinja2 requests yaml async_timeout attr",
        paths="/custom_components/",
    ),
    Host("Home Assistant scripts", names="hass data logger output time datetime dt_util",
         paths="/python_scripts/"),
    Host("pyscript", names=ANY, paths="/pyscript/"),
    Host("Ansible", packages="ansible ansible_collections", marks="galaxy.yml ansible.cfg"),
    Host("Odoo", packages="odoo werkzeug lxml psycopg2 markupsafe", marks="__manifest__.py"),
    Host("Frappe", packages="frappe erpnext", marks="hooks.py=app_name"),
    Host("Airflow", packages="airflow pendulum", paths="/dags/"),
    Host("Zephyr's west", packages="west yaml pykwalify", marks="west.yml west-commands.yml"),
    Host("ROS", packages="rclpy rospy launch launch_ros ament_index_python", marks="package.xml"),
    Host("Ghidra", names=ANY, packages="ghidra java", text=(b"@category ",)),
    Host("web2py", names=ANY, packages="gluon", marks="models/db.py=DAL("),
    Host(
        "applications that embed Python",
        packages="bpy bpy_extras bmesh mathutils maya pymel hou nuke unreal c4d sublime gdb lldb "
        "sublime_plugin idaapi idautils idc FreeCAD FreeCADGui qgis arcpy pcbnew xbmc xbmcgui "
        "xbmcaddon xbmcplugin xbmcvfs uwsgi pyodide micropython utime uasyncio digitalio busio "
        "analogio displayio neopixel_write pwmio rainbowio",
    ),
)

AUTO_IMPORTERS = Host(
    "frameworks that import names for their users",
    names=ANY,
    declared="nuxt nuxt3 @nuxt/kit nitro nitropack wxt unplugin-auto-import unimport sails "
    "meteor-node-stubs sveltekit-autoimport @dcloudio/uni-app",
)
JAVASCRIPT = (
    Host(
        "runtimes and frameworks that answer an import themselves",
        packages="bun electron vscode atom k6 meteor pnpapi server-only client-only @theme "
        "@theme-original @theme-init @site @generated @docusaurus @ember @glimmer",
    ),
    AUTO_IMPORTERS,
    Host(
        "tools that give globals to tests and scripts",
        names=ANY,
        paths="test spec e2e script task deploy migration step page .config. .conf. .mjs",
        declared="detox jest-puppeteer zx codeceptjs hardhat truffle @wdio/cli",
    ),
    Host("Jest", packages="@jest/globals", marks=_configs("jest"), declared="jest"),
    Host("Vitest", packages="vitest", marks=_configs("vitest")),
    Host("Cypress", packages="cypress", marks=_configs("cypress")),
    Host("Playwright", packages="@playwright/test", marks=_configs("playwright")),
    Host("Next.js", names="PageProps LayoutProps RouteContext", packages="styled-jsx",
         declared="next"),
    Host("Astro", names="Astro ImageMetadata", declared="astro"),
    Host("SvelteKit", names="App", declared="@sveltejs/kit"),
    Host("Expo", packages="@expo/vector-icons expo-modules-core", declared="expo"),
    Host("React Native", names="ErrorUtils HermesInternal", declared="react-native"),
    Host("Cloudflare Workers", names="Env Cloudflare",
         marks="wrangler.toml wrangler.json wrangler.jsonc"),
    Host("the mongo shell", names=MONGO_SHELL, paths="mongo initdb"),
    Host("the mongo shell", names=MONGO_SHELL,
         text=(b"db.getSiblingDB(", b"db.createUser(", b"rs.initiate(", b"db.getCollection(")),
    Host("Phoenix", packages="phoenix phoenix_html phoenix_live_view phoenix-colocated",
         marks="mix.exs"),
    Host("Rails and Symfony", packages=ANY, marks="config/importmap.rb importmap.php"),
    Host("Laravel's Ziggy", names="route Ziggy", packages="ziggy-js", marks="composer.json=ziggy"),
    Host(
        "WordPress",
        names="wp ajaxurl jQuery",
        packages="@wordpress @woocommerce jquery lodash moment react react-dom",
        marks="block.json theme.json functions.php wp-config.php .wp-env.json",
        declared="@wordpress/scripts @wordpress/dependency-extraction-webpack-plugin",
    ),
    Host("Drupal", names="Drupal drupalSettings once jQuery", marks="composer.json=drupal"),
    Host("Odoo", names="odoo owl luxon", packages=ANY, marks="__manifest__.py"),
    Host("Frappe", names="frappe erpnext cur_frm locals flt cint cstr", marks="hooks.py=app_name"),
    Host("AWS Lambda", names="awslambda", packages="aws-sdk @aws-sdk", marks=LAMBDA),
    Host("Google Apps Script", names=ANY, marks="appsscript.json .clasp.json"),
    Host("user scripts", names=ANY, text=(b"// ==UserScript==",)),
    Host("WeChat", names="wx App Page Component Behavior getApp getCurrentPages",
         marks="project.config.json"),
    Host("Figma", names="figma", marks="manifest.json=editorType"),
    Host("GNOME Shell", names="imports log logError", marks="metadata.json=shell-version"),
    Host(
        "Obsidian",
        names="app activeDocument activeWindow createDiv createEl createFragment createSpan sleep "
        "moment clamp contains each first isEmpty isNumber isString last remove shuffle unique",
        packages="@codemirror @lezer",
        declared="obsidian",
    ),
    Host("Ember", names="pushObject removeObject findBy filterBy mapBy sortBy uniq compact",
         declared="ember-source"),
)
# fmt: on

HOSTS = {"python": PYTHON, "javascript": JAVASCRIPT}
