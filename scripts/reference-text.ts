// The reference, from the doc comments in the built type declarations.
import ts from "typescript";

const MAIN = "dist/index.d.ts";
const KUBERNETES = "dist/kubernetes.d.ts";
const CLASSES = [
  "Resources",
  "Ranges",
  "Quantities",
  "Limits",
  "Demand",
  "Cluster",
  "Allocator",
  "FairScheduler",
  "OfferPool",
];

function commentOf(node: ts.Node): string {
  const [doc] = ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc);
  return ts.getTextOfJSDocComment(doc?.comment)?.replace(/\s+/g, " ") ?? "";
}

function oneLine(node: ts.Node): string {
  return node
    .getText()
    .replace(/^export (declare )?|;$/g, "")
    .replace(/\s+/g, " ")
    .replaceAll("; }", " }");
}

/** A class shows its public members alone. */
function shownPartsOf(node: ts.Declaration): ts.Declaration[] {
  const isPrivate = (member: ts.ClassElement): boolean =>
    Boolean(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private) ||
    (member.name !== undefined && ts.isPrivateIdentifier(member.name));
  return ts.isClassDeclaration(node) ? node.members.filter((member) => !isPrivate(member)) : [node];
}

function baseOf(node: ts.Declaration): string {
  const base = ts.isClassDeclaration(node) && node.heritageClauses?.[0]?.types[0]?.getText();
  return base && CLASSES.includes(base) ? `It has all the methods of [${base}](#${base.toLowerCase()}) too.` : "";
}

function sectionOf(name: string, node: ts.Declaration): string {
  const parts = [`### ${name}`, commentOf(node), baseOf(node)];
  if (ts.isClassDeclaration(node)) {
    parts.push(
      shownPartsOf(node)
        .map((member) => `- \`${oneLine(member)}\`  \n  ${commentOf(member)}`.trimEnd())
        .join("\n"),
    );
  } else {
    parts.push(
      `\`\`\`ts\n${node
        .getText()
        .replace(/^export (declare )?/, "")
        .replaceAll("    ", "  ")}\n\`\`\``,
    );
  }
  return parts.filter(Boolean).join("\n\n");
}

interface Declared {
  readonly name: string;
  readonly node: ts.Declaration;
}

function declarationOf(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Declaration | undefined {
  return (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations?.[0];
}

/** The types that these name, directly or through one another, and that are not among them. */
function namedBy(checker: ts.TypeChecker, exported: readonly Declared[]): Declared[] {
  const names = new Map(exported.map(({ name, node }) => [node, name]));
  const visit = (node: ts.Node): void => {
    const symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
    const declaration = symbol && declarationOf(checker, symbol);
    if (declaration && isType(declaration) && !names.has(declaration)) names.set(declaration, declaration.name.text);
    ts.forEachChild(node, visit);
  };
  for (const node of names.keys()) shownPartsOf(node).forEach(visit);
  const named = Array.from(names, ([node, name]) => ({ name, node })).slice(exported.length);
  return named.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function isType(node: ts.Node): node is ts.InterfaceDeclaration | ts.TypeAliasDeclaration {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

function exportsOf(program: ts.Program, entry: string): Declared[] {
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!);
  const declared = exported.map((symbol) => ({ name: symbol.name, node: declarationOf(checker, symbol)! }));
  const rankOf = (name: string): number => (CLASSES.includes(name) ? CLASSES.indexOf(name) : CLASSES.length);
  return declared.sort((a, b) => rankOf(a.name) - rankOf(b.name) || (a.name < b.name ? -1 : 1));
}

export function referenceText(): string {
  const program = ts.createProgram([MAIN, KUBERNETES], { module: ts.ModuleKind.Node16, noLib: true, types: [] });
  const main = exportsOf(program, MAIN);
  const kubernetes = exportsOf(program, KUBERNETES);
  const only = (belongs: (node: ts.Node) => boolean): Declared[] => main.filter(({ node }) => belongs(node));
  const group = (title: string, declared: Declared[]): string[] => [
    `## ${title}`,
    ...declared.map(({ name, node }) => sectionOf(name, node)),
  ];
  const sections = [
    "# Reference",
    "Made from the doc comments by `npm run reference`. The [guide](guide.md) has the rules that span methods.",
    ...group("Classes", only(ts.isClassDeclaration)),
    ...group("Functions", only(ts.isFunctionDeclaration)),
    ...group("Types", only(isType)),
    ...group("resource-math/kubernetes", kubernetes),
    ...group(
      "Types that are parts of others, and not exported",
      namedBy(program.getTypeChecker(), [...main, ...kubernetes]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
