// Usage: node openapi.cjs DESCRIPTION FOLDER [--every-call]. Validates each exchange in FOLDER; see `.ci/openapi`.
const fs = require("fs");
const Ajv = require("ajv");
const addFormats = require("ajv-formats");
const graphqlFaults = require("./graphql.cjs");

// Every call that the product makes must be among the exchanges.
const CALLS = [
  "pulls/list",
  "pulls/create",
  "pulls/update",
  "pulls/request-reviewers",
  "issues/add-labels",
  "issues/list-comments",
  "issues/create-comment",
  "issues/list-for-repo",
  "issues/list-events",
  "search/issues-and-pull-requests",
  "issues/create",
  "issues/update",
  "actions/list-repo-workflows",
  "actions/list-workflow-runs",
  "actions/list-jobs-for-workflow-run",
  "actions/list-workflow-run-artifacts",
  "actions/download-artifact",
  "Search on Issue",
  "Items on Issue",
  "Items on PullRequest",
  "Items on Discussion",
  "Pulls on PullRequest",
  "repos/get-branch-rules",
  "git/create-blob",
  "git/create-tree",
  "git/create-commit",
  "git/create-ref",
  "git/update-ref",
];

const [descriptionPath, folder, flag] = process.argv.slice(2);
const readJson = (path, reviver) => JSON.parse(fs.readFileSync(path, "utf8"), reviver);

// OpenAPI 3.0 has `nullable` where JSON Schema has a second type.
const description = readJson(descriptionPath, (_, value) => {
  if (value?.nullable !== true) return value;
  const { nullable, ...schema } = value;
  return { anyOf: [{ type: "null" }, schema] };
});

const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false }));
const resolve = (node) => (node?.$ref ? node.$ref.split("/").slice(1).reduce((at, key) => at[key], description) : node);
const jsonSchema = (node) => resolve(node)?.content?.["application/json"]?.schema;

const validators = new Map();
function faultsOf(what, schema, value) {
  if (!schema) return [`${what} is not described`];
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile({ ...schema, components: { schemas: description.components.schemas } }));
  }
  const validate = validators.get(schema);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

function operationOf({ method, path }) {
  // A reference's name holds slashes.
  const pattern = (template) => template.replace(/\{ref\}$/, ".+").replace(/\{[^}]+\}/g, "[^/]+");
  const fits = (template) => new RegExp(`^${pattern(template)}$`).test(path);
  const template = Object.keys(description.paths).find((template) => fits(template));
  return description.paths[template]?.[method.toLowerCase()];
}

function queryFaults(operation, query) {
  return Object.entries(query).flatMap(([name, text]) => {
    const schema = operation.parameters.map(resolve).find((known) => known.in === "query" && known.name === name)?.schema;
    // `created` is described as a time, and documented as a range such as `>=2026-01-01T00:00:00Z`.
    if (name === "created" && schema) return /^[<>]=\d{4}-\d\d-\d\dT[\d:]{8}Z$/.test(text) ? [] : ["`created` is no range"];
    return faultsOf(`the parameter ${name}`, schema, ["integer", "boolean"].includes(schema?.type) ? JSON.parse(text) : text);
  });
}

// The description allows fields that it does not name, so a misspelt one would pass its schema.
function bodyFaults(operation, body) {
  if (body === null) return operation.requestBody?.required ? ["the body is missing"] : [];
  const schema = jsonSchema(operation.requestBody);
  const named = [schema, ...(schema?.oneOf ?? [])].flatMap((form) => Object.keys(form?.properties ?? {}));
  const unknown = Object.keys(body).filter((field) => !named.includes(field));
  return [...faultsOf("the body", schema, body), ...unknown.map((field) => `the field ${field} is not described`)];
}

function replyFaults(operation, { status, reply }) {
  const response = operation.responses[status];
  // Redirects and a few refusals are described without a body.
  if (status >= 300 && response && !jsonSchema(response)) return [];
  return faultsOf(`the ${status} reply`, jsonSchema(response), reply);
}

const faults = new Set();
const seen = new Set();
const files = fs.readdirSync(folder);
for (const exchange of files.map((file) => readJson(`${folder}/${file}`))) {
  if (exchange.path === "/graphql") {
    const call = exchange.body.query.replace(/^query (\w+).*fragment Item( on \w+).*/s, "$1$2");
    seen.add(call);
    graphqlFaults(exchange.body, exchange.reply).forEach((fault) => faults.add(`${call}: ${fault}`));
    continue;
  }
  const operation = operationOf(exchange);
  if (!operation) {
    faults.add(`${exchange.method} ${exchange.path} is not described`);
    continue;
  }
  seen.add(operation.operationId);
  const found = [queryFaults(operation, exchange.query), bodyFaults(operation, exchange.body), replyFaults(operation, exchange)];
  found.flat().forEach((fault) => faults.add(`${operation.operationId}: ${fault}`));
}
const unmade = flag === "--every-call" ? CALLS.filter((call) => !seen.has(call)) : [];
unmade.forEach((call) => faults.add(`${call}: no test made this call`));
if (seen.size === 0) faults.add("no call was recorded");

faults.forEach((fault) => console.error(`error: ${fault}`));
console.log(`${files.length} exchanges of ${seen.size} operations checked against the description: ${faults.size} faults`);
process.exitCode = faults.size === 0 ? 0 : 1;
