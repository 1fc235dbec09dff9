// Checks a query, and the stand-in's reply to it, against GitHub's GraphQL schema. See `.ci/openapi`.
const { readFileSync } = require("fs");
const { join } = require("path");
const { isDeepStrictEqual } = require("util");
const { buildSchema, executeSync, parse, validate } = require("graphql");

const source = readFileSync(join(process.env.NODE_PATH, "@octokit/graphql-schema/schema.graphql"), "utf8");
const schema = buildSchema(source, { assumeValid: true });

/** Running the query over the reply gives the reply back only if it has the types and fields that were asked for. */
module.exports = ({ query, variables }, reply) => {
  const document = parse(query);
  const invalid = validate(schema, document);
  if (invalid.length > 0) return invalid.map((error) => error.message);
  const { data, errors = [] } = executeSync({
    schema,
    document,
    variableValues: variables,
    rootValue: reply.data,
    fieldResolver: (value, _arguments, _context, { path }) => value[path.key],
    typeResolver: (value) => value.kind,
  });
  const isSame = isDeepStrictEqual(JSON.parse(JSON.stringify(data ?? null)), reply.data);
  return [...errors.map((error) => error.message), ...(isSame ? [] : ["the reply has other fields than the query"])];
};
