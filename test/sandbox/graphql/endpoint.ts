import { executeSync, getOperationAST, getVariableValues, GraphQLError, parse, validate } from "graphql";
import { Refusal } from "../http/reply.ts";
import { hasScope, isExpired, presentedSecret } from "../model/tokens.ts";
import { measure } from "./complexity.ts";
import { rootObject } from "./root.ts";
import { schemaOf } from "./schema.ts";

const MAX_CHARACTERS = 10_000;

const refusal = (status, message) => new Refusal(status, { errors: [{ message }] });

/** No token at all is an anonymous caller, who gets a 200 full of nulls. */
function identify(gitlab, headers) {
  const secret = presentedSecret(headers);
  if (secret === undefined && headers["job-token"] === undefined) return { gitlab };
  const token = gitlab.tokens.get(secret);
  const user = token && gitlab.users[token.username];
  if (!user || token.revoked || isExpired(token, gitlab.now()) || !hasScope(token, ["api", "read_api"])) {
    throw refusal(401, "Invalid token");
  }
  if (user.state !== "active") throw refusal(403, "API not accessible for user");
  return { gitlab, token, user };
}

function inGitlabWords({ message, locations }) {
  const [, fieldName, typeName] = /^Cannot query field "(\w+)" on type "(\w+)"/.exec(message) ?? [];
  if (!fieldName) return { message, locations };
  const extensions = { code: "undefinedField", typeName, fieldName };
  return { message: `Field '${fieldName}' doesn't exist on type '${typeName}'`, locations, extensions };
}

function compile(schema, text) {
  try {
    const document = parse(text);
    return { document, errors: validate(schema, document).map(inGitlabWords) };
  } catch (error) {
    return { errors: [inGitlabWords(error)] };
  }
}

function enforceLimits({ score, depth }, user) {
  const limit = user?.admin ? 300 : user ? 250 : 200;
  const maxDepth = user ? 20 : 15;
  if (depth > maxDepth) throw refusal(200, `Query has depth of ${depth}, which exceeds max depth of ${maxDepth}`);
  if (score > limit) throw refusal(200, `Query has complexity of ${score}, which exceeds max complexity of ${limit}`);
  return { score, limit };
}

const compiled = new Map();

export function answerGraphql(gitlab, request) {
  const caller = identify(gitlab, request.headers);
  const { query, variables, operationName } = { ...request.query, ...request.body };
  if (typeof query !== "string") throw refusal(200, "No query string was present");
  if (query.length > MAX_CHARACTERS) throw refusal(422, "Query too large");

  const schema = schemaOf(gitlab);
  const key = `${gitlab.settings.version} ${query}`;
  const { document, errors } = compiled.getOrInsertComputed(key, () => compile(schema, query));
  if (errors.length > 0) return { body: { errors } };
  const operation = getOperationAST(document, operationName);
  if (!operation) throw refusal(200, "An operation name is required");
  const coerced = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {});
  if (coerced.errors) return { body: { errors: coerced.errors } };

  const complexity = enforceLimits(measure(schema, document, operation, coerced.variableValues), caller.user);
  const rootValue = rootObject(caller, complexity);
  const body = executeSync({ schema, document, operationName, rootValue, variableValues: variables });
  const crash = body.errors?.find(({ originalError }) => originalError && !(originalError instanceof GraphQLError));
  if (crash) throw crash.originalError;
  return { body };
}
