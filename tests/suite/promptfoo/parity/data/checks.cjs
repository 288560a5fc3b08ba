exports.isShort = (output, context) => output.length <= context.config.limit;
