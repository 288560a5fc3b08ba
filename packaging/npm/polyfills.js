// The standard built-ins that driftgate uses and Node 22 lacks.
import "core-js/modules/es.async-disposable-stack.constructor.js";
import "core-js/modules/es.disposable-stack.constructor.js";
import "core-js/modules/es.error.is-error.js";
import "core-js/modules/es.map.get-or-insert.js";
import "core-js/modules/es.map.get-or-insert-computed.js";
import "core-js/modules/es.promise.try.js";
import "core-js/modules/es.regexp.escape.js";
import "core-js/modules/es.suppressed-error.constructor.js";
import "core-js/modules/es.uint8-array.from-base64.js";
import "core-js/modules/es.uint8-array.from-hex.js";
import "core-js/modules/es.uint8-array.to-base64.js";
import "core-js/modules/es.uint8-array.to-hex.js";
import "core-js/modules/es.weak-map.get-or-insert.js";
import "core-js/modules/es.weak-map.get-or-insert-computed.js";
