/* The module: its globals, and the headers of its functions. */
#include "codegen/writer.h"

#include <inttypes.h>

/* Shared, constant and local addresses have 32 bits, as nvcc's do; llc has -nvptx-short-ptr to
 * match. Without both lines, opt would lay structs out unlike C. */
static const char preamble[] = "target datalayout = "
                               "\"e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-"
                               "i256:256-v16:16-v32:32-n16:32:64\"\n"
                               "target triple = \"nvptx64-nvidia-cuda\"\n";

static void write_global(Buffer *out, const LlvmSymbol *global) {
    bool is_shared = global->space == SPACE_SHARED;
    const char *linkage = !global->is_exported ? "internal " : global->size ? "" : "external ";
    /* The host may write an exported global, so its first contents must not be folded. */
    const char *kind = is_shared             ? "global"
                       : global->is_exported ? "externally_initialized global"
                                             : "constant";
    gk_appendf(out, "\n@%s = %saddrspace(%u) %s [%" PRIu64 " x i8]", global->name, linkage,
               gk_space_number(global->space), kind, global->size);
    if (global->contents) {
        gk_append(out, " c");
        gk_write_string(out, global->contents, global->size);
    } else if (global->size) {
        gk_append(out, is_shared ? " undef" : " zeroinitializer");
    }
    gk_appendf(out, ", align %" PRIu64 "\n", global->alignment);
}

static void write_parameter(Buffer *out, const LlvmParameter *parameter) {
    if (parameter->by_value) {
        gk_append(out, " byval(");
        gk_write_type(out, parameter->by_value);
        gk_append_char(out, ')');
    }
    /* This reaches into callees, which a load's own mark does not. It is wrong across barriers
     * only for memory that something writes. */
    if (parameter->is_readonly)
        gk_append(out, " noalias readonly");
    if (parameter->alignment)
        gk_appendf(out, " align %" PRIu64, parameter->alignment);
    if (parameter->is_grid_constant)
        gk_append(out, " \"nvvm.grid_constant\"");
}

static void write_launch_bounds(Buffer *out, AttributeList launch) {
    static const struct {
        AttributeKey key;
        const char *name;
    } bounds[] = {
        {ATTRIBUTE_BLOCK_SIZE, "reqntid"},       {ATTRIBUTE_MAX_THREADS, "maxntid"},
        {ATTRIBUTE_MIN_BLOCKS, "minctasm"},      {ATTRIBUTE_MAX_REGISTERS, "maxnreg"},
        {ATTRIBUTE_CLUSTER_SIZE, "cluster_dim"},
    };
    for (size_t i = 0; i < GK_COUNT(bounds); i++) {
        const Attribute *bound = gk_attribute(launch, bounds[i].key);
        /* ptxas refuses both sizes at once, and the exact one says more. */
        if (!bound ||
            (bound->key == ATTRIBUTE_MAX_THREADS && gk_attribute(launch, ATTRIBUTE_BLOCK_SIZE)))
            continue;
        gk_appendf(out, " \"nvvm.%s\"=", bounds[i].name);
        if (gk_attribute_info[bound->key].syntax == TAKES_EXTENT)
            gk_appendf(out, "\"%u,%u,%u\"", bound->extent[0], bound->extent[1], bound->extent[2]);
        else
            gk_appendf(out, "\"%" PRIu64 "\"", bound->number);
    }
}

static void write_signature(Buffer *out, const Op *op) {
    const LlvmSymbol *function = op->llvm->symbol;
    gk_write_type(out, function->result);
    gk_appendf(out, " @%s(", function->name);
    for (uint32_t i = 0; i < function->parameter_types.count; i++) {
        gk_append(out, i ? ", " : "");
        gk_write_type(out, function->parameter_types.items[i]);
        if (!op->regions)
            continue;
        write_parameter(out, &function->parameters[i]);
        gk_append_char(out, ' ');
        gk_write_value(out, &op->regions->first->arguments.items[i]);
    }
    gk_append_char(out, ')');
}

static void write_function(Writer *writer, const Op *op) {
    static const char *const inlining[] = {"", " alwaysinline", " noinline"};
    Buffer *out = writer->out;
    const LlvmSymbol *function = op->llvm->symbol;
    gk_append(out, !op->regions          ? "\ndeclare "
                   : function->is_kernel ? "\ndefine ptx_kernel "
                                         : "\ndefine internal ");
    write_signature(out, op);
    if (!op->regions) {
        gk_append(out, " nounwind\n");
        return;
    }
    /* Any function may hold a barrier, and a call to it must then not be duplicated. */
    gk_appendf(out, " convergent nounwind%s", inlining[function->inlining]);
    if (function->flushes_subnormals)
        gk_append(out, " \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
    write_launch_bounds(out, function->launch);
    gk_describe_function(writer, op);
    gk_append(out, " {\n");
    gk_write_body(writer, op->regions);
    gk_append(out, "}\n");
}

void gk_write_llvm(Buffer *out, const LlvmModule *module, bool with_lines) {
    Writer writer = {out, out->arena, with_lines ? module->module->source : NULL,
                     .metadata.arena = out->arena};
    gk_append(out, preamble);
    gk_begin_metadata(&writer);
    for (const Op *op = module->module->body->first; op; op = op->next)
        if (op->code == OP_LLVM_GLOBAL)
            write_global(out, op->llvm->symbol);
    for (const Op *op = module->module->body->first; op; op = op->next)
        if (op->code == OP_LLVM_FUNC)
            write_function(&writer, op);
    gk_end_metadata(&writer, module);
}
