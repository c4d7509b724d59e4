// The reference, from the doc comments in the built type declarations.
import ts from "typescript";

const ENTRY = "dist/index.d.ts";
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

function sectionOf(name: string, node: ts.Declaration): string {
  const parts = [`### ${name}`, commentOf(node)];
  if (ts.isClassDeclaration(node)) {
    const isPublic = (member: ts.ClassElement): boolean =>
      !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private);
    parts.push(
      node.members
        .filter(isPublic)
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

export function referenceText(): string {
  const program = ts.createProgram([ENTRY], { module: ts.ModuleKind.Node16, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)!)!);
  const declared = exported.map((symbol) => ({
    name: symbol.name,
    node: (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations![0]!,
  }));
  const rankOf = (name: string): number => (CLASSES.includes(name) ? CLASSES.indexOf(name) : CLASSES.length);
  declared.sort((a, b) => rankOf(a.name) - rankOf(b.name) || (a.name < b.name ? -1 : 1));

  const group = (title: string, belongs: (node: ts.Node) => boolean): string[] => [
    `## ${title}`,
    ...declared.filter(({ node }) => belongs(node)).map(({ name, node }) => sectionOf(name, node)),
  ];
  const sections = [
    "# Reference",
    "Made from the doc comments by `npm run reference`. The [guide](guide.md) has the rules that span methods.",
    ...group("Classes", ts.isClassDeclaration),
    ...group("Functions", ts.isFunctionDeclaration),
    ...group("Types", (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)),
  ];
  return `${sections.join("\n\n")}\n`;
}
