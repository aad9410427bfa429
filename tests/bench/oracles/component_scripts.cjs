// Gives the compiler each component file as `Card.vue.ts`: its scripts in place, and blanks around them.
// Vue's and Svelte's own parsers say where the scripts are, and their types are installed.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const FINDERS = {
  ".vue"(text) {
    const { script, scriptSetup } = require("vue/compiler-sfc").parse(text).descriptor;
    return [script, scriptSetup].filter(Boolean).map(({ loc }) => [loc.start.offset, loc.end.offset]);
  },
  ".svelte"(text) {
    const withoutStyles = text.replace(/<style[^]*?<\/style>/g, blank); // they may need a preprocessor
    const { module, instance } = require("svelte/compiler").parse(withoutStyles, { modern: true });
    return [module, instance].filter(Boolean).map(({ content }) => [content.start, content.end]);
  },
  ".astro"(text) {
    const frontMatter = /^\s*---([^]*?)^---/dm.exec(text);
    return frontMatter?.index === 0 ? [frontMatter.indices[1]] : [];
  },
};

function blank(text) {
  return text.replace(/[^\n]/g, " ");
}

module.exports = (root, options) => {
  const texts = new Map();
  const lines = {};
  const find = (suffixes) => ts.sys.readDirectory(root, suffixes, ["**/node_modules"]);
  for (const file of find(Object.keys(FINDERS))) {
    const text = fs.readFileSync(file, "utf8");
    const ranges = FINDERS[path.extname(file)](text).sort(([a], [b]) => a - b);
    let code = "";
    for (const [start, end] of ranges) code += blank(text.slice(code.length, start)) + text.slice(start, end) + ";";
    texts.set(`${file}.ts`, `${code}\nexport {};`);
    lines[path.relative(root, file)] = ranges.map((range) => range.map((at) => text.slice(0, at).split("\n").length));
  }

  const modules = path.dirname(path.dirname(require.resolve("vue/package.json")));
  const config = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile).config?.compilerOptions;
  const paths = { vue: [`${modules}/vue`], "$lib": ["src/lib"], "$lib/*": ["src/lib/*"], ...config?.paths };
  const withAliases = { ...options, baseUrl: path.join(root, config?.baseUrl ?? "."), paths };
  const host = ts.createCompilerHost(withAliases);
  const { fileExists, readFile } = host;
  host.fileExists = (file) => texts.has(file) || fileExists(file);
  host.readFile = (file) => texts.get(file) ?? readFile(file);

  const files = [...find([".ts", ".tsx"]), ...texts.keys()].sort();
  const globals = [`${modules}/vue/dist/vue.d.ts`, `${modules}/svelte/types/index.d.ts`];
  const program = ts.createProgram([...files, ...globals], withAliases, host);
  return { files, program, lines, realPath: (file) => (texts.has(file) ? file.slice(0, -".ts".length) : file) };
};
