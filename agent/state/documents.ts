import type { Stored } from "./secret-format.ts";

/** Documents of one shape, each named by the prefix and a key. */
export interface DocumentKind<T> {
  /** A type's begin with its name and a dot. */
  prefix: string;
  /** Raise it when an earlier agent would misread the shape. Such an agent then refuses the document. */
  version: number;
  /** Never set: it only ties the kind to its type. */
  type?: T;
}

/** What is read has been stored: a save shows only once it has succeeded. */
export interface Documents<T> {
  get(key: string): T | undefined;
  keys(): string[];
  save(key: string, document: T): Promise<void>;
  remove(key: string): Promise<void>;
  /** The cluster has gone back to a time before this document's last change, as after a restore of etcd. */
  onRestored(handler: (key: string) => void): void;
}

/** JSON documents that outlive the agent. */
export interface StateStore {
  open<T>(kind: DocumentKind<T>): Documents<T>;
  hasAny(prefix: string): boolean;
  /** A store with the same documents that keeps its changes in memory. */
  copy(): StateStore;
}

export interface Backing {
  /** Brings both the cluster and `documents` to this. With no document, it is removed. */
  put(name: string, document: Stored | undefined): Promise<void>;
  onRestored(handler: (name: string) => void): void;
}

export function storeOver(documents: Map<string, Stored>, backing: Backing): StateStore {
  const keysAfter = (prefix: string) =>
    [...documents.keys()].flatMap((name) => (name.startsWith(prefix) ? [name.slice(prefix.length)] : []));

  return {
    open: <T>({ prefix, version }: DocumentKind<T>): Documents<T> => ({
      get(key) {
        const stored = documents.get(prefix + key);
        if (stored && stored.version > version)
          throw new Error(`The Secret state.${prefix}${key} was written by a newer agent; run that version again`);
        return stored?.content as T | undefined;
      },
      keys: () => keysAfter(prefix),
      save: (key, content) => backing.put(prefix + key, { version, content }),
      remove: (key) => backing.put(prefix + key, undefined),
      onRestored: (handler) =>
        backing.onRestored((name) => name.startsWith(prefix) && handler(name.slice(prefix.length))),
    }),

    hasAny: (prefix) => keysAfter(prefix).length > 0,

    copy() {
      const copies = new Map(documents);
      async function put(name: string, document: Stored | undefined): Promise<void> {
        if (document) copies.set(name, document);
        else copies.delete(name);
      }
      return storeOver(copies, { put, onRestored() {} });
    },
  };
}
