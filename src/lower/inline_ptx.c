/* cuda.inline_ptx. Each value travels as one or more registers, whose classes come from its type.
 */
#include "lower/lowering.h"

#include "ptx/template.h"

typedef struct {
    Lowering *lowering;
    GK_LIST(const Type *) outputs; /* Lowered types. */
    GK_LIST(Value *) inputs;
    Value *returned;
    uint32_t next_output;
} Registers;

char gk_register_class(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->bits == 64 ? 'd' : 'f';
    return type->bits == 1 ? 'b' : type->bits == 16 ? 'h' : type->bits == 32 ? 'r' : 'l';
}

/* 16-bit float lanes go two to a register. */
static const Type *packed_type(Types *types, const Type *type) {
    bool packs = type->kind == TYPE_VECTOR && gk_is_float(type) && type->element->bits == 16 &&
                 type->count % 2 == 0;
    return packs ? gk_vector_type(types, types->i32, type->count / 2) : type;
}

static const Type *register_type(Types *types, const Type *type) {
    if (type->kind == TYPE_POINTER)
        return type->space == SPACE_SHARED ? types->i32 : types->i64;
    return type->bits == 8 ? types->i32 : type->bits == 16 ? types->i16 : type->in_register;
}

/* A template sees an address within the pointer's own space, also for a local one. */
static const Type *own_pointer_type(Types *types, const Type *type) {
    return gk_pointer_type(types, NULL, type->space);
}

static Value *to_register(Lowering *lowering, Value *value, const Type *type) {
    const Type *wanted = register_type(lowering->types, type);
    if (type->kind == TYPE_POINTER) {
        value = gk_emit_cast(lowering, OP_LLVM_ADDRSPACECAST, value,
                             own_pointer_type(lowering->types, type));
        return gk_emit_cast(lowering, OP_LLVM_PTRTOINT, value, wanted);
    }
    return type->bits == 8 ? gk_emit_resize(lowering, value, wanted, gk_is_signed(type))
                           : gk_emit_cast(lowering, OP_LLVM_BITCAST, value, wanted);
}

static Value *from_register(Lowering *lowering, Value *value, const Type *type) {
    if (type->kind != TYPE_POINTER)
        return gk_emit_cast(lowering, type->bits == 8 ? OP_LLVM_TRUNC : OP_LLVM_BITCAST, value,
                            type->in_register);
    value =
        gk_emit_cast(lowering, OP_LLVM_INTTOPTR, value, own_pointer_type(lowering->types, type));
    return gk_emit_cast(lowering, OP_LLVM_ADDRSPACECAST, value, type->in_register);
}

static void add_output(Registers *registers, const Type *type) {
    Lowering *lowering = registers->lowering;
    type = packed_type(lowering->types, type);
    if (!gk_has_members(type))
        GK_PUSH(lowering->arena, &registers->outputs, register_type(lowering->types, type));
    for (uint64_t i = 0; i < type->count; i++)
        add_output(registers, gk_member_type(type, i));
}

static void add_input(Registers *registers, Value *value, const Type *type) {
    Lowering *lowering = registers->lowering;
    type = packed_type(lowering->types, type);
    value = gk_emit_cast(lowering, OP_LLVM_BITCAST, value, type->in_register);
    if (!gk_has_members(type))
        GK_PUSH(lowering->arena, &registers->inputs, to_register(lowering, value, type));
    for (uint64_t i = 0; i < type->count; i++)
        add_input(registers, gk_get_member(lowering, value, type, i), gk_member_type(type, i));
}

static Value *take_output(Registers *registers, const Type *type) {
    Lowering *lowering = registers->lowering;
    if (!gk_has_members(type)) {
        Value *value = registers->returned;
        if (registers->outputs.count > 1)
            value = gk_emit_member(lowering, value, registers->next_output++);
        return from_register(lowering, value, type);
    }
    const Type *packed = packed_type(lowering->types, type);
    Values members = gk_new_values(lowering, packed->count);
    for (uint32_t i = 0; i < members.count; i++)
        members.items[i] = take_output(registers, gk_member_type(packed, i));
    return gk_emit_cast(lowering, OP_LLVM_BITCAST, gk_pack_members(lowering, packed, members),
                        type->in_register);
}

/* Every output is early-clobber: a template may write one before it has read all its inputs. */
static const char *constraints(const Registers *registers) {
    Buffer text = {.arena = registers->lowering->arena};
    for (uint32_t i = 0; i < registers->outputs.count; i++)
        gk_appendf(&text, ",=&%c", gk_register_class(registers->outputs.items[i]));
    for (uint32_t i = 0; i < registers->inputs.count; i++)
        gk_appendf(&text, ",%c", gk_register_class(registers->inputs.items[i]->type));
    return gk_buffer_text(&text) + (text.length > 0);
}

/* Value N has the registers from `starts[N]` up to the next value's. */
static void write_placeholder(Lowering *lowering, Buffer *text, const Op *op,
                              const TemplatePiece *piece, const uint32_t *starts) {
    uint32_t number = piece->placeholder;
    const Type *type = number < op->results.count
                           ? op->results.items[number].type
                           : gk_type_of_operand(op, number - op->results.count + 1);
    /* Arithmetic on a pair of 16-bit floats takes the bare register. */
    bool is_pair = type->count == 2 && packed_type(lowering->types, type) != type;
    bool is_list = gk_has_members(type) && (!is_pair || piece->needs_list);
    gk_append(text, is_list ? "{" : "");
    for (uint32_t i = starts[number]; i < starts[number + 1]; i++)
        gk_appendf(text, "%s$%u", i > starts[number] ? ", " : "", i);
    gk_append(text, is_list ? "}" : "");
}

/* The braces keep labels and registers private to each copy of the template. */
static const char *assembly_text(Lowering *lowering, const Op *op, const uint32_t *starts) {
    Diagnostics none = {.arena = lowering->arena};
    Template template = gk_read_template(lowering->source->source, op->operands.items[0].string,
                                         op->results.count + op->operands.count - 1, &none);
    Buffer text = {.arena = lowering->arena};
    gk_appendf(&text, GK_TEMPLATE_MARK "%u\n\t", lowering->result->templates.count);
    GK_PUSH(lowering->arena, &lowering->result->templates, op);
    for (uint32_t i = 0; i < template.count; i++) {
        for (const char *next = template.items[i].text; *next; next++)
            gk_append_repeated(&text, *next, *next == '$' ? 2 : 1);
        if (template.items[i].has_placeholder)
            write_placeholder(lowering, &text, op, &template.items[i], starts);
    }
    gk_append(&text, "\n\t}");
    return gk_buffer_text(&text);
}

Value *gk_lower_inline_ptx(Lowering *lowering, const Op *op) {
    Registers registers = {.lowering = lowering};
    uint32_t *starts =
        GK_NEW_ARRAY(lowering->arena, uint32_t, op->results.count + op->operands.count);
    for (uint32_t i = 0; i < op->results.count; i++) {
        add_output(&registers, op->results.items[i].type);
        starts[i + 1] = registers.outputs.count;
    }
    for (uint32_t i = 1; i < op->operands.count; i++) {
        add_input(&registers, gk_operand(lowering, &op->operands.items[i]),
                  gk_type_of_operand(op, i));
        starts[op->results.count + i] = registers.outputs.count + registers.inputs.count;
    }
    TypeList outputs = {registers.outputs.items, registers.outputs.count};
    const Type *result = outputs.count > 1 ? gk_struct_type(lowering->types, outputs)
                         : outputs.count   ? outputs.items[0]
                                           : NULL;
    registers.returned =
        gk_emit_assembly(lowering, assembly_text(lowering, op, starts), constraints(&registers),
                         result, (Values){registers.inputs.items, registers.inputs.count});
    for (uint32_t i = 0; i < op->results.count; i++)
        gk_define(lowering, &op->results.items[i],
                  take_output(&registers, op->results.items[i].type));
    return NULL;
}
