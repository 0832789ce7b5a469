import {
  getArgumentValues,
  getDirectiveValues,
  getNamedType,
  GraphQLIncludeDirective,
  GraphQLSkipDirective,
  Kind,
} from "graphql";
import { pageSize } from "./connection.ts";

/** What a resolver adds for each of these arguments. A default value counts as given. */
const ARGUMENT_COSTS = { sort: 1, ref: 2, sha: 2 };

function* fieldNodes(query, selectionSet) {
  for (const node of selectionSet?.selections ?? []) {
    const condition = (directive) => getDirectiveValues(directive, node, query.variableValues)?.if;
    if (condition(GraphQLSkipDirective) === true || condition(GraphQLIncludeDirective) === false) continue;
    if (node.kind === Kind.FIELD) yield node;
    else
      yield* fieldNodes(
        query,
        (node.kind === Kind.FRAGMENT_SPREAD ? query.fragments[node.name.value] : node).selectionSet,
      );
  }
}

function fieldCost({ schema, variableValues }, field, node, children) {
  const { extra = 0, resolver } =
    (field.astNode && getDirectiveValues(schema.getDirective("cost"), field.astNode)) ?? {};
  if (!resolver) return 1 + extra + children;
  const args = getArgumentValues(field, node, variableValues);
  const base = Object.keys(args).reduce(
    (sum, name) => sum + ((args[name] && ARGUMENT_COSTS[name]) || 0),
    1 + extra + children,
  );
  return Math.floor(base + base * (pageSize(args) * 0.01));
}

/** Fields with one response key are merged, and so are paid for once. */
function measureSelections(query, type, parents) {
  const nodes = parents.flatMap(({ selectionSet }) => [...fieldNodes(query, selectionSet)]);
  const total = { score: 0, depth: 0 };
  for (const same of Map.groupBy(nodes, ({ alias, name }) => (alias ?? name).value).values()) {
    const field = query.schema.getField(type, same[0].name.value);
    const children = measureSelections(query, getNamedType(field.type), same);
    total.score += fieldCost(query, field, same[0], children.score);
    total.depth = Math.max(total.depth, children.depth + 1);
  }
  return total;
}

/** GitLab's complexity and depth of a query. They depend on its text and arguments, never on the data. */
export function measure(schema, document, operation, variableValues) {
  const definitions = document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  const fragments = Object.fromEntries(definitions.map((fragment) => [fragment.name.value, fragment]));
  return measureSelections({ schema, fragments, variableValues }, schema.getQueryType(), [operation]);
}
