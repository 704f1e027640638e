"""Real packages that other packages often bring along. An import of one is no invention."""

_LISTED = """
@babel/core @babel/parser @babel/runtime @babel/traverse @babel/types @emotion/cache
@eslint/eslintrc @eslint/js @popperjs/core @vue/compiler-sfc @vue/reactivity @vue/shared acorn ajv
autoprefixer body-parser browserslist bson chalk chokidar classnames clsx commander cookie core-js
cors cross-spawn csstype dayjs debug domhandler dotenv esbuild eventemitter3 execa express fast-glob
form-data fs-extra glob globals graceful-fs graphql h3 history hoist-non-react-statics http-errors
iconv-lite immer js-yaml json5 lodash lodash-es lru-cache magic-string micromatch mime mime-types
minimatch minimist mkdirp moment mongodb ms nanoid node-fetch ofetch path-to-regexp pathe picocolors
pino playwright playwright-core postcss prop-types puppeteer-core qs react-is react-router
readable-stream redux reflect-metadata regenerator-runtime reselect resolve rimraf rollup rxjs
safe-buffer scheduler semver source-map strip-ansi terser terser-webpack-plugin tslib type-fest ufo
undici unified unist-util-visit uuid validator vite vue-router webpack webpack-sources ws yaml yargs
zod
"""
PACKAGES = frozenset(_LISTED.split())
