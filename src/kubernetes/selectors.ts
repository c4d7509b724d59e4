// Reading Kubernetes's selectors of labels and of nodes.
import { In } from "../constraints/in.js";
import type { HostFacts, Narrowing, Question, Rule } from "../constraints/rule.js";
import { allOf, anyOf, hasLabel, labelIn, labelWhere, not, type Selector } from "../constraints/selector.js";
import { choice, message, text } from "../formats/fields.js";
import type { Fields } from "../model/arguments.js";
import { AGENT_ID, GIVEN_HOSTNAME } from "../placement/host.js";
import { fieldsOf, labelValueOf, mapOf, objectsOf, REQUIRED, textOf, textsOf } from "./objects.js";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"] as const;

export const EVERYTHING = allOf([]);
export const NOTHING = anyOf([]);

/** Admits the nodes that a selector matches. */
export class NodeRule implements Rule {
  readonly reason: string;
  readonly signature: string;
  private readonly selector: Selector;

  constructor(reason: string, selector: Selector) {
    this.reason = reason;
    this.signature = `nodes ${selector.signature}`;
    this.selector = selector;
  }

  admits(host: HostFacts): boolean {
    return this.selector.matches((key) => host.domainOf(key));
  }

  narrow(query: Narrowing): void {
    query.requireSelected(this, this.selector);
  }
}

/** For a test that goes by what a node holds. Its refusals stand until the node gains something. */
export function questionOf(reason: string, signature: string, admits: (host: HostFacts) => boolean): Question {
  const question = { reason, signature, isLasting: false, admits, narrow: (query: Narrowing) => query.ask(question) };
  return question;
}

/** To a constraint, a node with no label called hostname would have its own name there. */
export function attributeFor(label: string): string {
  return label === "hostname" ? GIVEN_HOSTNAME : label;
}

export function pinTo(node: string): Rule {
  return new NodeRule("nodeName", labelIn(AGENT_ID, [node]));
}

export function readNodeSelector(nodeSelector: unknown): Rule[] {
  const labels = mapOf(nodeSelector, "nodeSelector");
  const keys = Object.keys(labels).filter((key) => labels[key] !== undefined);
  return keys.map((key) => {
    const values = [textOf(labels[key], "each value of nodeSelector")];
    const attribute = attributeFor(key);
    return attribute === key ? new In(key, values, false) : new NodeRule(key, labelIn(attribute, values));
  });
}

/** A pod's `nodeSelector` and required node affinity. */
export function readSelection(spec: Fields): Rule[] {
  const rules = readNodeSelector(spec.nodeSelector);
  const required = fieldsOf(fieldsOf(spec.affinity, "affinity").nodeAffinity, "nodeAffinity")[REQUIRED];
  if (required != null) rules.push(new NodeRule("nodeAffinity", readNodeTerms(required, true)));
  return rules;
}

/** One term must hold, with all its requirements. An empty one never does. A volume's `matchFields` are not heeded. */
export function readNodeTerms(required: unknown, heedsFields: boolean): Selector {
  const terms = objectsOf(message(required, "a required node affinity").nodeSelectorTerms, "nodeSelectorTerms");
  return anyOf(
    terms.map(({ matchExpressions, matchFields }) => {
      const labels = objectsOf(matchExpressions, "matchExpressions").map((one) => readRequirement(one, attributeFor));
      const fields = objectsOf(matchFields, "matchFields").map((one) => readRequirement(one, attributeForField));
      return labels.length + fields.length === 0 ? NOTHING : allOf(heedsFields ? [...labels, ...fields] : labels);
    }),
  );
}

/** All that must hold. `keyOf` gives the name under which a label is looked up. */
export function readLabelSelector(selector: unknown, field: string, keyOf = (key: string) => key): Selector[] {
  const { matchLabels, matchExpressions } = message(selector, field);
  const labels = mapOf(matchLabels, "matchLabels");
  return [
    ...Object.keys(labels).map((key) => labelIn(keyOf(key), [labelValueOf(labels[key])])),
    ...objectsOf(matchExpressions, "matchExpressions").map((one) => readRequirement(one, keyOf)),
  ];
}

function attributeForField(key: string): string {
  choice(key, "the key of matchFields", ["metadata.name"]);
  return AGENT_ID;
}

function readRequirement(requirement: Fields, keyOf: (key: string) => string): Selector {
  const key = keyOf(text(requirement.key, "a requirement's key"));
  const operator = choice(text(requirement.operator, "an operator"), "an operator", OPERATORS);
  const values = textsOf(requirement.values, "values");
  if (operator === "In" || operator === "NotIn")
    return operator === "In" ? labelIn(key, values) : not(labelIn(key, values));
  if (operator === "Exists" || operator === "DoesNotExist")
    return operator === "Exists" ? hasLabel(key) : not(hasLabel(key));
  const bound = values.length === 1 ? integerOf(values[0]!) : undefined;
  if (bound === undefined) return NOTHING;
  return labelWhere(key, `${operator}${bound}`, (value) => {
    const own = integerOf(value);
    return own !== undefined && (operator === "Gt" ? own > bound : own < bound);
  });
}

/** As Go reads an int64. */
function integerOf(value: string): bigint | undefined {
  const integer = /^[+-]?\d{1,64}$/.test(value) ? BigInt(value) : undefined;
  return integer !== undefined && BigInt.asIntN(64, integer) === integer ? integer : undefined;
}
