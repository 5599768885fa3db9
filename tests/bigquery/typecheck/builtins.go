package main

import (
	_ "embed"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

//go:embed functions.txt
var functionList string

// documentedFunctions are those in BigQuery's reference. The library has many more, some under no language feature.
var documentedFunctions = strings.Fields(functionList)

// newBuiltins returns the library's functions, and those of BigQuery's general ones that it lacks.
func newBuiltins(language *gsql.LanguageOptions, types *gsql.TypeFactory) *gsql.SimpleCatalog {
	builtins := must(gsql.NewSimpleCatalog("builtins", types))
	mustDo(builtins.AddBuiltinFunctionsAndTypes(&gsql.BuiltinFunctionOptions{LanguageOptions: language}))

	first := must(gsql.NewFunctionArgumentType4(gsql.SignatureArgumentKindArgTypeAny1, -1))
	second := must(gsql.NewFunctionArgumentType4(gsql.SignatureArgumentKindArgTypeAny2, -1))
	text := must(gsql.NewFunctionArgumentType3(must(types.GetString()), -1))
	boolean := must(gsql.NewFunctionArgumentType3(must(types.GetBool()), -1))
	add := func(function string, mode gsql.FunctionEnums_Mode, result *gsql.FunctionArgumentType, arguments ...*gsql.FunctionArgumentType) {
		signatures := []*gsql.FunctionSignature{must(gsql.NewFunctionSignature3(result, arguments, 0))}
		mustDo(builtins.AddFunction(must(gsql.NewFunction4(function, "bigquery", mode, signatures))))
	}
	add("max_by", gsql.FunctionEnums_ModeAggregate, first, first, second)
	add("min_by", gsql.FunctionEnums_ModeAggregate, first, first, second)
	add("contains_substr", gsql.FunctionEnums_ModeScalar, boolean, first, text)
	add("search", gsql.FunctionEnums_ModeScalar, boolean, first, text)
	return builtins
}
