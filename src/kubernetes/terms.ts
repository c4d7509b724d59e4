// Reading a pod's rules about other pods: affinity, anti-affinity and topology spread.
import { delimited } from "../constraints/rule.js";
import { allOf, anyOf, hasLabel, labelIn, type LabelOf, not, type Selector } from "../constraints/selector.js";
import { choice, text } from "../formats/fields.js";
import { checkCount, type Fields } from "../model/arguments.js";
import { NAMESPACE, TERMINATING } from "./labels.js";
import { fieldsOf, NONE, objectsOf, REQUIRED, textOf, textsOf } from "./objects.js";
import { attributeFor, NOTHING, readLabelSelector } from "./selectors.js";

/** A namespace's own labels are looked up under this prefix. */
export const NAMESPACE_LABEL = "@namespace/";
const NAMESPACE_NAME = "kubernetes.io/metadata.name";

/** Which pods to count, and by which attribute of their nodes. */
export interface Term {
  readonly selector: Selector;
  readonly attribute: string;
  readonly signature: string;
  /** If it selects namespaces by their labels, what it matches whatever those are. */
  readonly inAnyNamespace?: Selector | undefined;
}

export interface Spread {
  /** Undefined if it counts no pods. */
  readonly term: Term | undefined;
  readonly attribute: string;
  readonly maxSkew: number;
  readonly minDomains: number;
  readonly honoursAffinity: boolean;
  readonly honoursTaints: boolean;
  readonly signature: string;
}

/** The pod whose terms are read. */
export interface Owner {
  readonly namespace: string;
  readonly labelOf: LabelOf;
  /** The server adds the labels that `matchLabelKeys` names when it stores a pod, and they may have changed since. */
  readonly stage: "written" | "stored" | "bound";
}

function termOf(selector: Selector, attribute: string, inAnyNamespace?: Selector): Term {
  return { selector, attribute, signature: delimited(attribute) + selector.signature, inAnyNamespace };
}

export function readAntiAffinity(spec: Fields, owner: Owner): readonly Term[] {
  return readTerms(spec, "podAntiAffinity", owner);
}

/** A partner must match all the terms, so each counts by all their selectors. */
export function readAffinity(spec: Fields, owner: Owner): readonly Term[] {
  const terms = readTerms(spec, "podAffinity", owner);
  if (terms.length < 2) return terms;
  const partners = allOf(terms.map(({ selector }) => selector));
  return terms.map(({ attribute, inAnyNamespace }) => termOf(partners, attribute, inAnyNamespace));
}

export function readSpreads({ topologySpreadConstraints: given }: Fields, owner: Owner): readonly Spread[] {
  if (given == null) return NONE;
  return objectsOf(given, "topologySpreadConstraints")
    .filter(({ whenUnsatisfiable }) => whenUnsatisfiable !== "ScheduleAnyway")
    .map((constraint) => readSpread(constraint, owner));
}

function readTerms({ affinity }: Fields, rule: string, owner: Owner): readonly Term[] {
  const given = fieldsOf(fieldsOf(affinity, "affinity")[rule], rule)[REQUIRED];
  if (given == null) return NONE;
  return objectsOf(given, rule).map((term) => {
    const labels = readPodSelector(term, owner, owner.stage !== "bound");
    const namespaces = readNamespaces(term, owner.namespace);
    const inAnyNamespace = namespaces.signature.includes(NAMESPACE_LABEL) ? allOf(labels) : undefined;
    return termOf(allOf([...labels, namespaces]), readKey(term), inAnyNamespace);
  });
}

function readSpread(constraint: Fields, owner: Owner): Spread {
  const [maxSkew, minDomains] = [constraint.maxSkew, constraint.minDomains ?? 1] as [number, number];
  checkCount(maxSkew, 1, "maxSkew");
  checkCount(minDomains, 1, "minDomains");
  const attribute = readKey(constraint);
  // A server before 1.34 left the keys of a spread for the scheduler to add.
  const labels = readPodSelector(constraint, owner, true);
  const selector = allOf([...labels, labelIn(NAMESPACE, [owner.namespace]), not(hasLabel(TERMINATING))]);
  const honours = (field: string, usual: string): boolean =>
    choice(textOf(constraint[field], field) || usual, field, ["Honor", "Ignore"]) === "Honor";
  const [honoursAffinity, honoursTaints] = [
    honours("nodeAffinityPolicy", "Honor"),
    honours("nodeTaintsPolicy", "Ignore"),
  ];
  const term = termOf(selector, attribute);
  const signature = `${term.signature} ${maxSkew} ${minDomains} ${honoursAffinity} ${honoursTaints}`;
  return {
    term: labels.length === 0 ? undefined : term,
    attribute,
    maxSkew,
    minDomains,
    honoursAffinity,
    honoursTaints,
    signature,
  };
}

function readKey({ topologyKey }: Fields): string {
  return attributeFor(text(topologyKey, "topologyKey"));
}

function readPodSelector(term: Fields, { labelOf, stage }: Owner, addsKeys: boolean): Selector[] {
  if (term.labelSelector == null) return [NOTHING];
  const named = new Set<string>();
  const parts = readLabelSelector(term.labelSelector, "labelSelector", (key) => (named.add(key), key));
  for (const field of addsKeys ? ["matchLabelKeys", "mismatchLabelKeys"] : []) {
    for (const key of textsOf(term[field], field)) {
      const value = labelOf(key);
      if (value === undefined || (stage !== "written" && named.has(key))) continue;
      parts.push(field === "matchLabelKeys" ? labelIn(key, [value]) : not(labelIn(key, [value])));
    }
  }
  return parts;
}

function readNamespaces({ namespaces, namespaceSelector }: Fields, own: string): Selector {
  const names = textsOf(namespaces, "namespaces");
  if (namespaceSelector == null) return labelIn(NAMESPACE, names.length > 0 ? names : [own]);
  const keyOf = (key: string): string => (key === NAMESPACE_NAME ? NAMESPACE : NAMESPACE_LABEL + key);
  const selected = allOf(readLabelSelector(namespaceSelector, "namespaceSelector", keyOf));
  // A namespace's labels can change under its pods, so no index may start from them.
  return anyOf([labelIn(NAMESPACE, names), { ...selected, pivots: () => undefined }]);
}
