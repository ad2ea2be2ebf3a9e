/* Rules for constants, arithmetic, bits, math and comparisons. */
#include "sema/checker.h"

static const Type *check_operand_type(Checker *checker, Op *op, OperandList operands,
                                      const Type *fallback) {
    /* A literal is not to blame for a value that the op cannot take at all. */
    for (uint32_t i = 0; i < operands.count; i++) {
        const Type *found = gk_operand_type(&operands.items[i]);
        if (found && !(gk_type_class(found) & ~POINTERS) &&
            !gk_expect_class(checker, op, &operands.items[i], found))
            return NULL;
    }
    const Type *type = gk_unify(checker, op, operands, fallback);
    return type && gk_expect_class(checker, op, &operands.items[0], type) ? type : NULL;
}

bool gk_check_const(Checker *checker, Op *op) {
    const Operand *operand = &op->operands.items[0];
    if (operand->kind != OPERAND_LITERAL)
        return operand->kind == OPERAND_VALUE &&
               FAIL(checker, operand->span, "'gk.const' needs a literal");
    return gk_give_result(checker, op, gk_unify(checker, op, op->operands, gk_written_type(op)));
}

static void check_applies(Checker *checker, const Op *op, AttributeKey key, const Type *type,
                          unsigned classes) {
    const Attribute *attribute = gk_attribute(op->attributes, key);
    if (attribute && !(gk_type_class(type) & classes))
        gk_error(checker->diagnostics, attribute->span, "'%s' is for %s, not for %s",
                 attribute->name->text, gk_describe_classes(classes), type->name);
}

bool gk_check_uniform(Checker *checker, Op *op) {
    const Type *type = check_operand_type(checker, op, op->operands, gk_written_type(op));
    if (!type)
        return false;
    check_applies(checker, op, ATTRIBUTE_NOWRAP, type, INTEGERS);
    check_applies(checker, op, ATTRIBUTE_APPROX, type, FLOATS);
    if ((op->code == OP_DIV || op->code == OP_REM) && gk_is_integer(type)) {
        const Operand *divisor = &op->operands.items[1];
        if (divisor->kind == OPERAND_LITERAL && divisor->literal->bits == 0)
            gk_error(checker->diagnostics, divisor->span, "integer division by zero");
    }
    return gk_give_result(checker, op, type);
}

bool gk_check_shift(Checker *checker, Op *op) {
    Operand *count = &op->operands.items[1];
    const Type *type =
        check_operand_type(checker, op, (OperandList){op->operands.items, 1}, gk_written_type(op));
    const Type *count_type = gk_settle(checker, op, count, checker->types->i64);
    if (!type || !count_type)
        return false;
    if (!gk_is_integer(count_type))
        return gk_mismatch(checker, op, count, "an integer count");
    if (gk_lane_count(count_type) && gk_lane_count(count_type) != gk_lane_count(type))
        return gk_mismatch(checker, op, count, "one count, or one for each lane");
    return gk_give_result(checker, op, type);
}

bool gk_check_compare(Checker *checker, Op *op) {
    const Type *type = check_operand_type(checker, op, op->operands, NULL);
    return type && gk_give_result(checker, op,
                                  gk_shaped_like(checker->types, type, checker->types->boolean));
}

bool gk_check_select(Checker *checker, Op *op) {
    Operand *condition = &op->operands.items[0];
    const Type *boolean = checker->types->boolean;
    const Type *condition_type = gk_settle(checker, op, condition, boolean);
    const Type *fallback = gk_written_type(op);
    const Operand *decisive = &op->operands.items[1];
    if (!fallback && condition_type && decisive->kind == OPERAND_LITERAL &&
        decisive->literal->suffix)
        fallback = gk_shaped_like(checker->types, condition_type, decisive->literal->suffix);
    const Type *type = gk_unify(checker, op, gk_operands_from(op->operands, 1), fallback);
    if (!type || !condition_type)
        return false;
    if (condition_type != boolean &&
        condition_type != gk_shaped_like(checker->types, type, boolean))
        return gk_mismatch(checker, op, condition,
                           gk_lane_count(type) ? "a bool condition, or one for each lane"
                                               : "bool for its condition");
    return gk_give_result(checker, op, type);
}
