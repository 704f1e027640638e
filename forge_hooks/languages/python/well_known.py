"""Real modules that other packages often bring along. An import of one is no invention."""

_LISTED = """
absl accelerate aiofiles aiohttp aiosignal alembic altair amqp annotated_types anyio apispec appdirs
argon2 arrow asgiref astroid asttokens async_timeout attr attrs azure babel backoff bcrypt billiard
bleach blinker boto3 botocore bs4 bson cachetools celery certifi cffi chardet charset_normalizer
click cloudpickle colorama contourpy coverage cryptography cv2 cycler dask datasets dateutil
decorator defusedxml dill distro django dns docutils dotenv einops email_validator exceptiongroup
faker fastapi filelock flask flatbuffers fontTools fsspec gevent git google graphql greenlet grpc
h11 h2 h5py html5lib httpcore httplib2 httptools httpx huggingface_hub hypothesis idna imageio
importlib_metadata importlib_resources inflection ipykernel IPython ipywidgets isodate itemadapter
itsdangerous jax jaxlib jedi jinja2 jmespath joblib jsonschema jupyter_client jupyter_core jwt keras
kombu langchain_core langchain_text_splitters langsmith llvmlite lxml mako markdown markdown_it
markupsafe marshmallow matplotlib mdurl more_itertools mpl_toolkits mpmath msgpack msrest multidict
multipart mypy_extensions nacl narwhals nbconvert nbformat networkx nltk numba numpy oauthlib
omegaconf openai OpenSSL opentelemetry orjson outcome packaging pandas paramiko parsel parso
pathspec patsy pendulum pexpect PIL platformdirs plotly pluggy prometheus_client prompt_toolkit
psutil py4j pyarrow pyasn1 pydantic pydantic_core pydantic_settings pygments pyparsing pyproj pytest
pytz referencing regex requests requests_oauthlib requests_toolbelt rich rsa ruamel s3transfer
safetensors scipy sentencepiece serial shapely shellingham simplejson six sklearn sniffio
sortedcontainers soupsieve sphinx sqlalchemy sqlparse starlette sympy tabulate tenacity tensorboard
termcolor threadpoolctl tiktoken tokenizers toml tomli tomlkit toolz torch tornado tqdm traitlets
transformers trio twisted typer typing_extensions typing_inspect tzdata tzlocal ujson uritemplate
urllib3 uvicorn uvloop vine voluptuous w3lib watchdog watchfiles wcwidth webob websocket websockets
werkzeug wrapt wtforms xarray yaml yarl zipp zmq zope
"""
MODULES = frozenset(_LISTED.split())
