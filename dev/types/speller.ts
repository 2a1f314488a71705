import {
  type Checker,
  type Signature,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
} from 'typescript/sync';

/** Spells types by their structure, but for those that the library exports or that every project has. */
export class Speller {
  /** The name of each exported type, by its full spelling, so that an equal type is named too. */
  private readonly names = new Map<string, string>();
  /** Spells with no names and no comments. */
  private readonly inFull: Speller | undefined;
  private readonly open = new Set<Type>();

  constructor(
    private readonly checker: Checker,
    exported: TsSymbol[] = [],
  ) {
    this.inFull = exported.length > 0 ? new Speller(checker) : undefined;
    for (const symbol of exported.filter(({ flags }) => flags & SymbolFlags.Type)) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      if (this.inFull && !type.isIntrinsicType()) this.names.set(this.inFull.spell(type), symbol.name);
    }
  }

  declaration(symbol: TsSymbol): string {
    const { checker } = this;
    const text =
      symbol.flags & SymbolFlags.Type
        ? `type ${symbol.name} = ${this.structure(checker.getDeclaredTypeOfSymbol(symbol))}`
        : `function ${symbol.name}${this.signature(checker.getTypeOfSymbol(symbol), ':')}`;
    return `${this.comment(symbol)}export ${text};`;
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
    if (type.isUnionType()) return this.union(type.getTypes());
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
    if (type.getCallSignatures().length > 0) return `(${this.signature(type, ' =>')})`;
    const members = [
      ...type.getProperties().map((property) => this.property(property)),
      ...type
        .getIndexInfos()
        .map((each) => `[key: ${this.spell(each.keyType)}]: ${this.spell(each.valueType)};`),
    ];
    return `{\n${members.join('\n')}\n}`;
  }

  private union(types: readonly Type[]): string {
    const texts = types.map((type) => this.spell(type));
    const hasBoth = texts.includes('true') && texts.includes('false');
    const members = texts.map((text) => (hasBoth && /^(true|false)$/.test(text) ? 'boolean' : text));
    return [...new Set(members)].join(' | ');
  }

  private property(symbol: TsSymbol): string {
    const name = /^[\w$]+$/.test(symbol.name) ? symbol.name : JSON.stringify(symbol.name);
    return `${this.comment(symbol)}${this.typed(name, symbol, Boolean(symbol.flags & SymbolFlags.Optional))};`;
  }

  private signature(type: Type, arrow: string): string {
    const signature = type.getCallSignatures()[0] as Signature;
    const parameters = signature.getParameters().map((symbol) => {
      const declared = this.checker.getTypeOfSymbol(symbol);
      const isOptional = declared.isUnionType() && declared.getTypes().some(isUndefined);
      return this.typed(symbol.name, symbol, isOptional);
    });
    return `(${parameters.join(', ')})${arrow} ${this.spell(signature.getReturnType())}`;
  }

  private typed(name: string, symbol: TsSymbol, isOptional: boolean): string {
    const type = this.checker.getTypeOfSymbol(symbol);
    if (!isOptional) return `${name}: ${this.spell(type)}`;
    return `${name}?: ${this.spell(type.isUnionType() ? type.getNonNullableType() : type)}`;
  }

  private comment(symbol: TsSymbol): string {
    const text = this.inFull && symbol.getDocumentationComment(this.checker);
    return text ? `/** ${text.replaceAll('\n', ' ')} */\n` : '';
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
