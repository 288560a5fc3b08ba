import protobuf from "protobufjs";
import type { Json } from "../../base/model/json.ts";

/** The fields of OTLP that traces are read from, under their names in OTLP/JSON. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message traces { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Span {
    bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated Pair attributes = 9; repeated Event events = 11; Status status = 15; fixed32 flags = 16;
    uint32 droppedAttributesCount = 10; uint32 droppedEventsCount = 12;
  }
  message Status { string message = 2; int32 code = 3; }
  message Event { fixed64 timeUnixNano = 1; string name = 2; repeated Pair attributes = 3; }

  message logs { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { repeated LogRecord logRecords = 2; }
  message LogRecord {
    fixed64 timeUnixNano = 1; Value body = 5; repeated Pair attributes = 6;
    bytes traceId = 9; bytes spanId = 10; fixed64 observedTimeUnixNano = 11; string eventName = 12;
  }

  message Resource { repeated Pair attributes = 1; }
  message Scope { string name = 1; }
  message Pair { string key = 1; Value value = 2; }
  message Values { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }
  message Value {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      Values arrayValue = 5; Pairs kvlistValue = 6; bytes bytesValue = 7;
    }
  }
`);

/** An export request as OTLP/JSON, but with ids in base64. */
export function decodeOtlp(signal: string, bytes: Uint8Array): Json {
  const type = root.lookupType(signal);
  return type.toObject(type.decode(bytes), { longs: String, bytes: String });
}
