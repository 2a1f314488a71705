import {
  type Checker,
  type Signature,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
} from 'typescript/sync';

/** Fewer members than this may be shared by chance. */
const FEWEST_SHARED = 3;

/** Spells types by their structure, but for those that the library exports or that every project has. */
export class Speller {
  /** The name of each exported type, by its full spelling, so that an equal type is named too. */
  private readonly names = new Map<string, string>();
  /** The members of each exported object or union, the largest first, so that a type which has them all names it. */
  private readonly bases: { name: string; members: string[] }[] = [];
  /** Spells with no names and no comments, and with members in one order. */
  private readonly inFull: Speller | undefined;
  private readonly open = new Set<Type>();

  constructor(
    private readonly checker: Checker,
    exported: TsSymbol[] = [],
  ) {
    if (exported.length === 0) return;
    this.inFull = new Speller(checker);
    for (const symbol of exported) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      if (type.isIntrinsicType()) continue;
      this.names.set(this.inFull.spell(type), symbol.name);
      const members = this.inFull.members(type);
      if (members.length >= FEWEST_SHARED) this.bases.push({ name: symbol.name, members });
    }
    this.bases.sort((a, b) => b.members.length - a.members.length);
  }

  declaration(symbol: TsSymbol): string {
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    return `${this.comment(symbol)}export type ${symbol.name} = ${this.structure(type)};`;
  }

  private spell(type: Type): string {
    // A type that contains itself has no end, and is left to be checked when the program runs.
    if (this.open.has(type)) return 'unknown';
    this.open.add(type);
    const text = (this.inFull && this.names.get(this.inFull.spell(type))) ?? this.structure(type);
    this.open.delete(type);
    return text;
  }

  private structure(type: Type): string {
    const { checker } = this;
    if (type.isUnionType()) return this.union(this.factored(type).flat());
    if (!type.isObjectType() && !type.isIntersectionType()) return checker.typeToString(type);
    const symbol = type.getSymbol();
    const parts = type.isTypeReference()
      ? checker.getTypeArguments(type).map((each) => this.spell(each))
      : [];
    if (checker.isTupleType(type)) return `[${parts.join(', ')}]`;
    if (checker.isArrayType(type)) return `(${symbol?.name === 'Array' ? '' : 'readonly '}(${parts[0]})[])`;
    if (symbol && isGlobal(symbol)) {
      if (symbol.flags & SymbolFlags.Function) return `typeof ${symbol.name}`;
      return type.isClassOrInterface() ? symbol.name : `${symbol.name}<${parts.join(', ')}>`;
    }
    if (type.getCallSignatures().length > 0) return `(${this.signature(type)})`;
    const [bases, own] = this.factored(type);
    if (bases.length > 0 && own.length === 0) return bases.join(' & ');
    // Biome keeps an object on one line if it starts on one and fits.
    return [...bases, `{${own.join('\n')}}`].join(' & ');
  }

  /** The alternatives of a union, or the properties of an object. */
  private members(type: Type): string[] {
    if (type.isUnionType()) return type.getTypes().map((each) => this.spell(each));
    return [
      ...type.getProperties().map((property) => this.property(property)),
      ...type
        .getIndexInfos()
        .map((each) => `[key: ${this.spell(each.keyType)}]: ${this.spell(each.valueType)};`),
    ];
  }

  /** The exported types that are part of this one, and the members that they leave. */
  private factored(type: Type): [bases: string[], own: string[]] {
    const members = this.members(type);
    if (!this.inFull) return [[], members.sort()];
    const inFull = this.inFull.members(type);
    const left = new Set(inFull);
    const bases: string[] = [];
    for (const base of this.bases) {
      if (base.members.length === inFull.length || !base.members.every((each) => left.has(each))) continue;
      bases.push(base.name);
      for (const member of base.members) left.delete(member);
    }
    return [bases, members.filter((_, index) => left.has(inFull[index] as string))];
  }

  private union(texts: string[]): string {
    const hasBoth = texts.includes('true') && texts.includes('false');
    const members = texts.map((text) => (hasBoth && /^(true|false)$/.test(text) ? 'boolean' : text));
    return [...new Set(members)].join(' | ');
  }

  private property(symbol: TsSymbol): string {
    const name = /^[\w$]+$/.test(symbol.name) ? symbol.name : JSON.stringify(symbol.name);
    return `${this.comment(symbol)}${this.typed(name, symbol, Boolean(symbol.flags & SymbolFlags.Optional))};`;
  }

  private signature(type: Type): string {
    const signature = type.getCallSignatures()[0] as Signature;
    const parameters = signature.getParameters().map((symbol) => {
      const declared = this.checker.getTypeOfSymbol(symbol);
      const isOptional = declared.isUnionType() && declared.getTypes().some(isUndefined);
      return this.typed(symbol.name, symbol, isOptional);
    });
    return `(${parameters.join(', ')}) => ${this.spell(signature.getReturnType())}`;
  }

  private typed(name: string, symbol: TsSymbol, isOptional: boolean): string {
    const type = this.checker.getTypeOfSymbol(symbol);
    if (!isOptional) return `${name}: ${this.spell(type)}`;
    return `${name}?: ${this.spell(type.isUnionType() ? type.getNonNullableType() : type)}`;
  }

  private comment(symbol: TsSymbol): string {
    const text = this.inFull && symbol.getDocumentationComment(this.checker);
    return text ? `\n/** ${text.replaceAll('\n', ' ')} */\n` : '';
  }
}

function isUndefined({ flags }: Type): boolean {
  return Boolean(flags & TypeFlags.Undefined);
}

/** Such as `Promise` or `fetch`, as opposed to one of our types that has a global's name. */
function isGlobal({ name, declarations }: TsSymbol): boolean {
  return (
    name in globalThis && declarations.every(({ path }) => /\/lib\.[\w.]+\.d\.ts$|\/@types\//.test(path))
  );
}
