package main

import gsql "github.com/goccy/go-googlesql"

// features are the optional parts of GoogleSQL that BigQuery's reference documents. Graphs, pipes, models, privacy
// clauses and row patterns are left off as well, since onceload writes none of them.
var features = []gsql.LanguageFeature{
	// Types.
	gsql.LanguageFeatureFeatureBignumericType,
	gsql.LanguageFeatureFeatureCivilTime,
	gsql.LanguageFeatureFeatureDecimalAlias,
	gsql.LanguageFeatureFeatureDisableFloat32,
	gsql.LanguageFeatureFeatureGeography,
	gsql.LanguageFeatureFeatureIntervalType,
	gsql.LanguageFeatureFeatureJsonType,
	gsql.LanguageFeatureFeatureNumericType,
	gsql.LanguageFeatureFeatureParameterizedTypes,
	gsql.LanguageFeatureFeatureRangeType,

	// Queries.
	gsql.LanguageFeatureFeatureAllowDashesInTableName,
	gsql.LanguageFeatureFeatureAnalyticFunctions,
	gsql.LanguageFeatureFeatureBareArrayAccess,
	gsql.LanguageFeatureFeatureByName,
	gsql.LanguageFeatureFeatureCorresponding,
	gsql.LanguageFeatureFeatureCorrespondingFull,
	gsql.LanguageFeatureFeatureDateArithmetics,
	gsql.LanguageFeatureFeatureForSystemTimeAsOf,
	gsql.LanguageFeatureFeatureGroupByAll,
	gsql.LanguageFeatureFeatureGroupByArray,
	gsql.LanguageFeatureFeatureGroupByRollup,
	gsql.LanguageFeatureFeatureGroupByStruct,
	gsql.LanguageFeatureFeatureGroupingBuiltin,
	gsql.LanguageFeatureFeatureGroupingSets,
	gsql.LanguageFeatureFeatureIsDistinct,
	gsql.LanguageFeatureFeatureLikeAnySomeAll,
	gsql.LanguageFeatureFeatureLikeAnySomeAllArray,
	gsql.LanguageFeatureFeatureLiteralConcatenation,
	gsql.LanguageFeatureFeatureNullsFirstLastInOrderBy,
	gsql.LanguageFeatureFeaturePivot,
	gsql.LanguageFeatureFeatureQualify,
	gsql.LanguageFeatureFeatureSelectStarExceptReplace,
	gsql.LanguageFeatureFeatureStructPositionalAccessor,
	gsql.LanguageFeatureFeatureTablesample,
	gsql.LanguageFeatureFeatureUnpivot,
	gsql.LanguageFeatureFeatureWithExpression,
	gsql.LanguageFeatureFeatureWithOnSubquery,
	gsql.LanguageFeatureFeatureWithRecursive,

	// Functions.
	gsql.LanguageFeatureFeatureAdditionalStringFunctions,
	gsql.LanguageFeatureFeatureAllowRegexpExtractOptionals,
	gsql.LanguageFeatureFeatureAnnotationFramework,
	gsql.LanguageFeatureFeatureCbrtFunctions,
	gsql.LanguageFeatureFeatureCollationSupport,
	gsql.LanguageFeatureFeatureConcatMixedTypes,
	gsql.LanguageFeatureFeatureDateTimeConstructors,
	gsql.LanguageFeatureFeatureEncryption,
	gsql.LanguageFeatureFeatureExtendedDateTimeSignatures,
	gsql.LanguageFeatureFeatureExtendedGeographyParsers,
	gsql.LanguageFeatureFeatureFormatInCast,
	gsql.LanguageFeatureFeatureHavingInAggregate,
	gsql.LanguageFeatureFeatureInverseTrigFunctions,
	gsql.LanguageFeatureFeatureJsonArrayFunctions,
	gsql.LanguageFeatureFeatureJsonConstructorFunctions,
	gsql.LanguageFeatureFeatureJsonFlattenFunction,
	gsql.LanguageFeatureFeatureJsonKeysFunction,
	gsql.LanguageFeatureFeatureJsonLaxValueExtractionFunctions,
	gsql.LanguageFeatureFeatureJsonMutatorFunctions,
	gsql.LanguageFeatureFeatureJsonQueryLax,
	gsql.LanguageFeatureFeatureJsonValueExtractionFunctions,
	gsql.LanguageFeatureFeatureLimitInAggregate,
	gsql.LanguageFeatureFeatureNamedArguments,
	gsql.LanguageFeatureFeatureNullHandlingModifierInAggregate,
	gsql.LanguageFeatureFeatureNullHandlingModifierInAnalytic,
	gsql.LanguageFeatureFeatureOrderByInAggregate,
	gsql.LanguageFeatureFeatureRoundWithRoundingMode,
	gsql.LanguageFeatureFeatureSafeFunctionCall,
	gsql.LanguageFeatureFeatureTimeBucketFunctions,
	gsql.LanguageFeatureFeatureTypeofFunction,
	gsql.LanguageFeatureFeatureWeekWithWeekday,

	// Statements.
	gsql.LanguageFeatureFeatureAlterColumnSetDataType,
	gsql.LanguageFeatureFeatureAlterTableRenameColumn,
	gsql.LanguageFeatureFeatureColumnDefaultValue,
	gsql.LanguageFeatureFeatureCreateTableAsSelectColumnList,
	gsql.LanguageFeatureFeatureCreateTableClusterBy,
	gsql.LanguageFeatureFeatureCreateTableCopy,
	gsql.LanguageFeatureFeatureCreateTableFieldAnnotations,
	gsql.LanguageFeatureFeatureCreateTableLike,
	gsql.LanguageFeatureFeatureCreateTableNotNull,
	gsql.LanguageFeatureFeatureCreateTablePartitionBy,
	gsql.LanguageFeatureFeatureCreateViewWithColumnList,
	gsql.LanguageFeatureFeatureCreateViewsWithColumnOptions,
	gsql.LanguageFeatureFeatureDmlUpdateWithJoin,
	gsql.LanguageFeatureFeatureOmitInsertColumnList,
}

func bigQueryLanguage() *gsql.LanguageOptions {
	language := must(gsql.NewLanguageOptions())
	mustDo(language.SetProductMode(gsql.ProductModeProductExternal))
	mustDo(language.SetSupportsAllStatementKinds())
	for _, keyword := range []string{"GRAPH_TABLE", "QUALIFY"} {
		mustDo(language.EnableReservableKeyword(keyword, true))
	}
	for _, feature := range features {
		mustDo(language.EnableLanguageFeature(feature))
	}
	return language
}
