"""Well-known packages, and those that each brings along and that its users import directly."""

BRINGS = {
    "@apollo/client": "graphql-tag zen-observable-ts",
    "@nestjs/core": "reflect-metadata rxjs tslib",
    "@nestjs/platform-express": "body-parser cors express multer",
    "@playwright/test": "playwright playwright-core",
    "@react-spring/web": "@react-spring/core",
    "@reduxjs/toolkit": "immer redux redux-thunk reselect",
    "@mui/material": "@emotion/cache @popperjs/core clsx prop-types react-is",
    "@sveltejs/kit": "cookie devalue svelte vite",
    "@vue/cli-service": "autoprefixer postcss webpack terser-webpack-plugin",
    "antd": "@ant-design/icons @ant-design/cssinjs classnames dayjs moment",
    "astro": "sharp shiki unified unist-util-visit vite zod",
    "axios": "form-data",
    "bootstrap": "@popperjs/core",
    "element-plus": "@element-plus/icons-vue @vueuse/core dayjs lodash lodash-es",
    "eslint": "@eslint/eslintrc @eslint/js espree globals",
    "expo": "expo-asset expo-constants expo-file-system expo-font",
    "expo-router": "@react-navigation/bottom-tabs @react-navigation/native",
    "express": "body-parser cookie debug http-errors path-to-regexp qs serve-static",
    "fastify": "ajv pino",
    "firebase": "@firebase/app @firebase/auth @firebase/firestore @firebase/util",
    "gatsby": "@reach/router graphql lodash prop-types webpack",
    "hardhat": "ethers mocha",
    "koa": "http-errors koa-compose",
    "langchain": "@langchain/core @langchain/openai @langchain/textsplitters zod",
    "mongodb": "bson",
    "mongoose": "bson mongodb",
    "next": "@next/env postcss sharp",
    "nuxt": "@nuxt/kit @nuxt/schema consola defu h3 nitropack ofetch pathe ufo vite vue vue-router",
    "puppeteer": "puppeteer-core",
    "react-dom": "scheduler",
    "react-router-dom": "history react-router",
    "react-scripts": "dotenv eslint http-proxy-middleware jest postcss prop-types webpack",
    "sequelize": "lodash moment uuid validator",
    "socket.io": "cors ws",
    "tailwindcss": "postcss",
    "typeorm": "reflect-metadata",
    "vite": "esbuild postcss rollup",
    "vitepress": "vite vue",
    "vitest": "@vitest/expect @vitest/spy chai vite",
    "vue": "@vue/compiler-sfc @vue/reactivity @vue/runtime-core @vue/runtime-dom @vue/shared",
    "webpack": "schema-utils tapable terser-webpack-plugin webpack-sources",
    "winston": "logform triple-beam winston-transport",
}
_OTHERS = """
bcrypt bcryptjs chalk chokidar commander core-js cross-env date-fns execa fs-extra js-yaml jquery
jsonwebtoken minimist mkdirp node-fetch nodemailer nodemon preact prettier react redis rimraf semver
typescript undici yargs
"""
PACKAGES = frozenset(" ".join([*BRINGS, *BRINGS.values(), _OTHERS]).split())
