import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as api from '../../src/index.js';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

// From the source, since types leave no trace in the module.
const lists = [...read('src/index.ts').matchAll(/export (?:type )?\{([^}]*)\}/g)];
const names = lists.flatMap(([, list]) => list!.replaceAll('type ', '').match(/\w+/g)!);

it('exports these names and no others', () => {
  expect(names).toEqual(expect.arrayContaining(Object.keys(api)));
  expect(names.toSorted()).toMatchInlineSnapshot(`
    [
      "Arg",
      "Change",
      "Collectable",
      "Collection",
      "CommonFields",
      "ConsoleError",
      "ConsoleReader",
      "ConsoleWriter",
      "Consoles",
      "ControllerArgs",
      "ControllerInfo",
      "Coverage",
      "EventFeed",
      "EventFilter",
      "EventSocket",
      "EventUpdate",
      "Excerpt",
      "FieldTypes",
      "FieldWording",
      "Fields",
      "FindRecord",
      "Fingerprint",
      "Glossaries",
      "Glossary",
      "Impact",
      "ListArgs",
      "ModuleTag",
      "NOT_YET_DRAWN",
      "NameSource",
      "NewSecret",
      "Period",
      "Picture",
      "Projection",
      "Prompt",
      "Readiness",
      "Reference",
      "RequestOptions",
      "Resource",
      "Revealed",
      "RowNeeds",
      "RowRange",
      "Setting",
      "Step",
      "StepHandler",
      "StepKind",
      "StepOptions",
      "StepOutcome",
      "StepTarget",
      "TimeZones",
      "TimelineEvent",
      "TimelineEvents",
      "TimelineQuery",
      "TimelineSource",
      "Tool",
      "ToolCall",
      "ToolError",
      "Wording",
      "Wordings",
      "WriteArgs",
      "WriteReceipt",
      "commandStep",
      "createRecordStep",
      "createStep",
      "deleteRecordStep",
      "deleteStep",
      "epochTime",
      "fieldsIn",
      "findRecord",
      "flagOf",
      "invert",
      "isFields",
      "itemsIn",
      "numberOf",
      "parseDuration",
      "parseMac",
      "parseYaml",
      "pathSegment",
      "periodOf",
      "provideEverydayTools",
      "providePrompts",
      "provideResources",
      "provideSettings",
      "quoted",
      "recordPath",
      "recordsIn",
      "textOf",
      "textOrNull",
      "updateRecordStep",
      "updateStep",
      "valueAt",
    ]
  `);
});

it('shows every exported name in the manual', () => {
  const code = read('docs/plugins.md')
    .match(/`[^`\n]+`/g)!
    .join();
  const shown = new Set(code.match(/\w+/g));
  expect(names.filter((name) => !shown.has(name))).toEqual([]);
});
