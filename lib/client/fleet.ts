/** What the clients of one fleet have in common, as separate processes would keep it in a shared store. */
export class Fleet {
  private readonly parts = new Map<string, unknown>();

  /** `hasPriorities` says that its calls will differ in priority. */
  constructor(readonly hasPriorities = false) {}

  /** The first client to ask makes the part. */
  share<Part>(id: string, make: () => Part): Part {
    if (!this.parts.has(id)) this.parts.set(id, make());
    return this.parts.get(id) as Part;
  }
}
