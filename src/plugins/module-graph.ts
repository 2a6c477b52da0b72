import type {
  DynamicModule,
  ForwardReference,
  InjectionToken,
  ModuleMetadata,
  Provider,
  Type,
} from '@nestjs/common';

export type RootModule = Type | DynamicModule;

/** What one Nest module declares, in its decorator and its dynamic form together. */
export interface Declaration {
  readonly type: Type;
  readonly controllers: readonly Type[];
  readonly providers: readonly Provider[];
}

type Import = NonNullable<ModuleMetadata['imports']>[number];

export function isNestModule(value: unknown): value is RootModule {
  if (typeof value !== 'function')
    return typeof (value as Partial<DynamicModule> | null | undefined)?.module === 'function';
  return ['providers', 'imports', 'controllers'].some((key) => Reflect.hasMetadata(key, value));
}

/** The module and all that it imports, at any depth, read without making any of them. */
export async function declarationsOf(root: RootModule): Promise<Declaration[]> {
  const declarations: Declaration[] = [];
  // A set visits what is added during the loop, and each module of a cycle once.
  const found = new Set([root]);
  for (const module of found) {
    const dynamic = typeof module === 'function' ? { module } : module;
    const declared = <T>(key: keyof ModuleMetadata): T[] => [
      ...((Reflect.getMetadata(key, dynamic.module) ?? []) as T[]),
      ...((dynamic[key] ?? []) as T[]),
    ];
    declarations.push({
      type: dynamic.module,
      controllers: declared<Type>('controllers'),
      providers: declared<Provider>('providers'),
    });
    for (const each of declared<Import>('imports')) found.add(await settle(each));
  }
  return declarations;
}

export function tokenOf(provider: Provider): InjectionToken {
  return typeof provider === 'function' ? provider : provider.provide;
}

async function settle(imported: Import): Promise<RootModule> {
  const module = await imported;
  if (!('forwardRef' in module)) return module;
  return settle((module as ForwardReference<() => Import>).forwardRef());
}
