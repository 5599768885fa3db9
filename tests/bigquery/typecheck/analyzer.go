package main

import gsql "github.com/goccy/go-googlesql"

// An analyzer is the library set up as BigQuery. All folders share one.
type analyzer struct {
	types    *gsql.TypeFactory
	builtins *gsql.SimpleCatalog
	parsing  *gsql.ParserOptions
	// plain takes no parameters but the variables. ledger also knows p1, and infers the types of the others.
	plain, ledger *gsql.AnalyzerOptions
}

func newAnalyzer() *analyzer {
	mustDo(gsql.Init())
	language := bigQueryLanguage()
	a := &analyzer{types: must(gsql.NewTypeFactory())}
	a.builtins = newBuiltins(language, a.types)
	a.plain, a.ledger = a.newOptions(language), a.newOptions(language)
	a.parsing = must(a.plain.GetParserOptions())
	mustDo(a.ledger.AddQueryParameter("p1", must(a.types.GetString())))
	mustDo(a.ledger.SetAllowUndeclaredParameters(true))
	return a
}

func (a *analyzer) newOptions(language *gsql.LanguageOptions) *gsql.AnalyzerOptions {
	options := must(gsql.NewAnalyzerOptions(language))
	mustDo(options.SetErrorMessageMode(gsql.ErrorMessageModeErrorMessageOneLine))
	for _, variable := range variables {
		mustDo(options.AddQueryParameter(variable, must(a.types.GetString())))
	}
	return options
}
