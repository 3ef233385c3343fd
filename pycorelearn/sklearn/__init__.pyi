"""The estimators with their parameters. Made by `python -m docs.generate`: do not edit."""

# fmt: off
# ruff: noqa
from typing import Any

from pycorelearn.sklearn import base, models, selector, tuned

class AttrEvalSelector(selector.AttrEvalSelector):
    def __init__(self, estimator: str = 'ReliefFexpRank', *, k: int | str | None = None, threshold: float | None = None,
        attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, multiclass_evaluation: int = 1, discretization_lookahead: int = 3,
        relief_iterations: int = 0, k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70,
        quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, model_type_reg: int = 5, k_in_nn: int = 10,
        nn_kernel_width: float = 2.0, mdl_model_precision: float = 0.1, mdl_error_precision: float = 0.01,
        n_jobs: int | None = None, cost_matrix: Any = None, random_state: Any = None) -> None: ...
class AutoForestClassifier(models.AutoForestClassifier):
    def __init__(self, *, rf_no_trees: int = 320, n_jobs: int | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class C45Classifier(models.C45Classifier):
    def __init__(self, *, confidence_factor: float = 0.25, min_num_obj: int = 2, unpruned: bool = False,
        collapse_tree: bool = True, subtree_raising: bool = True, use_laplace: bool = False,
        use_mdl_correction: bool = True, binary_splits: bool = False, reduced_error_pruning: bool = False,
        num_folds: int = 3, do_not_make_split_point_actual_value: bool = False, save_instance_data: bool = False,
        weka_seed: int | None = None, n_jobs: int | None = None, weka: str | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class ConsolidatedTreeClassifier(models.ConsolidatedTreeClassifier):
    def __init__(self, *, confidence_factor: float = 0.25, min_num_obj: int = 2, unpruned: bool = False,
        collapse_tree: bool = True, subtree_raising: bool = True, use_laplace: bool = False,
        use_mdl_correction: bool = True, binary_splits: bool = False, reduced_error_pruning: bool = False,
        num_folds: int = 3, do_not_make_split_point_actual_value: bool = False, save_instance_data: bool = False,
        weka_seed: int | None = None, coverage: float | None = None, no_samples: int | None = None,
        class_distribution: Any = None, sample_size: Any = None, replacement: bool = False, sampler: Any = None,
        n_jobs: int | None = None, weka: str | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class CoreBayesClassifier(models.CoreBayesClassifier):
    def __init__(self, *, bayes_discretization: int = 2, discretization_intervals: int = 4,
        attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, selection_estimator: str | int = 'MDL',
        multiclass_evaluation: int = 1, discretization_lookahead: int = 3, max_values4_greedy: int = 30,
        relief_iterations: int = 0, k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70,
        quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, smoothing_type: str | int = 'none', smoothing_value: float = 0.0,
        n_jobs: int | None = None, cost_matrix: Any = None, random_state: Any = None) -> None: ...
CoreClassifier = base.CoreClassifier
class CoreForestClassifier(models.CoreForestClassifier):
    def __init__(self, *, rf_no_trees: int = 100, rf_no_sel_attr: int = 0, rf_sample_prop: float = 0.0,
        attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, selection_estimator: str | int = 'MDL',
        multiclass_evaluation: int = 1, discretization_lookahead: int = 3, max_values4_greedy: int = 30,
        relief_iterations: int = 0, k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70,
        quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, rf_multiple_est: bool = False, rf_prop_weighted_trees: float = 0.0,
        rf_no_terminals: int = 0, min_node_weight: float = 2.0, min_node_weight_tree: float = 5.0,
        rel_min_node_weight: float = 0.0, major_class_proportion: float = 1.0, min_non_majority_weight: float = 0.0,
        smoothing_type: str | int = 'none', smoothing_value: float = 0.0, rf_predict_class: bool = False,
        n_jobs: int | None = None, cost_matrix: Any = None, random_state: Any = None) -> None: ...
class CoreKNNClassifier(models.CoreKNNClassifier):
    def __init__(self, *, num_attr_proportion_equal: float = 0.04, num_attr_proportion_different: float = 0.1,
        k_in_nn: int = 10, n_jobs: int | None = None, cost_matrix: Any = None, random_state: Any = None) -> None: ...
class CoreKernelKNNClassifier(models.CoreKernelKNNClassifier):
    def __init__(self, *, num_attr_proportion_equal: float = 0.04, num_attr_proportion_different: float = 0.1,
        k_in_nn: int = 10, nn_kernel_width: float = 2.0, n_jobs: int | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class CoreNearForestClassifier(models.CoreNearForestClassifier):
    def __init__(self, *, rf_no_trees: int = 100, rf_no_sel_attr: int = 0, rf_sample_prop: float = 0.0,
        attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, selection_estimator: str | int = 'MDL',
        multiclass_evaluation: int = 1, discretization_lookahead: int = 3, max_values4_greedy: int = 30,
        relief_iterations: int = 0, k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70,
        quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, rf_multiple_est: bool = False, rf_prop_weighted_trees: float = 0.0,
        rf_no_terminals: int = 0, min_node_weight: float = 2.0, min_node_weight_tree: float = 5.0,
        rel_min_node_weight: float = 0.0, major_class_proportion: float = 1.0, min_non_majority_weight: float = 0.0,
        smoothing_type: str | int = 'none', smoothing_value: float = 0.0, rf_predict_class: bool = False,
        rfk_nearest_equal: int = 30, n_jobs: int | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
CoreRegressor = base.CoreRegressor
class CoreTreeClassifier(models.CoreTreeClassifier):
    def __init__(self, *, bayes_discretization: int = 2, discretization_intervals: int = 4,
        attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, selection_estimator: str | int = 'MDL',
        multiclass_evaluation: int = 1, discretization_lookahead: int = 3, max_values4_greedy: int = 30,
        relief_iterations: int = 0, k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70,
        quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, min_node_weight: float = 5.0, rel_min_node_weight: float = 0.0,
        min_instance_weight: float = 0.05, min_relief_estimate: float = 0.0, m_est_pruning: float = 2.0,
        construction_depth: int = 0, construction_mode: int = 15, beam_size: int = 20, max_construct_size: int = 3,
        no_cached_in_node: int = 5, model_type: int = 1, major_class_proportion: float = 1.0,
        min_non_majority_weight: float = 0.0, selected_pruner: int = 1, construction_estimator: str | int = 'MDL',
        k_in_nn: int = 10, nn_kernel_width: float = 2.0, smoothing_type: str | int = 'none',
        smoothing_value: float = 0.0, n_jobs: int | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class CoreTreeRegressor(models.CoreTreeRegressor):
    def __init__(self, *, min_node_weight: float = 5.0, rel_min_node_weight: float = 0.0,
        min_instance_weight: float = 0.05, min_relief_estimate: float = 0.0, m_est_pruning: float = 2.0,
        construction_depth: int = 0, construction_mode: int = 15, beam_size: int = 20, max_construct_size: int = 3,
        no_cached_in_node: int = 5, discretization_lookahead: int = 3,
        selection_estimator_reg: str | int = 'RReliefFexpRank', relief_iterations: int = 0, k_nearest_equal: int = 10,
        k_nearest_exp_rank: int = 70, quotient_exp_rank_distance: float = 20.0, num_attr_proportion_equal: float = 0.04,
        num_attr_proportion_different: float = 0.1, attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, model_type_reg: int = 5, k_in_nn: int = 10,
        nn_kernel_width: float = 2.0, mdl_model_precision: float = 0.1, mdl_error_precision: float = 0.01,
        max_values4_greedy: int = 30, root_std_dev_proportion: float = 0.0, selected_pruner_reg: int = 2,
        alpha_error_complexity: float = 0.0, construction_estimator_reg: str | int = 'RReliefFexpRank',
        smoothing_value: float = 0.0, n_jobs: int | None = None, random_state: Any = None) -> None: ...
class PCTBaggingClassifier(models.PCTBaggingClassifier):
    def __init__(self, *, confidence_factor: float = 0.25, min_num_obj: int = 2, unpruned: bool = False,
        collapse_tree: bool = True, subtree_raising: bool = True, use_laplace: bool = False,
        use_mdl_correction: bool = True, binary_splits: bool = False, reduced_error_pruning: bool = False,
        num_folds: int = 3, do_not_make_split_point_actual_value: bool = False, save_instance_data: bool = False,
        weka_seed: int | None = None, coverage: float | None = None, no_samples: int | None = None,
        class_distribution: Any = None, sample_size: Any = None, replacement: bool | None = None, sampler: Any = None,
        top_size: int | None = None, top_share: float | None = None, top_criterion: str = 'sampleGainRatio',
        hill_climbing: bool | None = None, prune_top: bool | None = None, collapse_top: bool | None = None,
        keep_top: bool | None = None, show_base_trees: str = 'none', show_base_measures: bool = True,
        n_jobs: int | None = None, weka: str | None = None, cost_matrix: Any = None,
        random_state: Any = None) -> None: ...
class TunedForestClassifier(tuned.TunedForestClassifier):
    def __init__(self, *, min_node_weight: Any = ..., smoothing_value: Any = ...,
        selection_estimator: Any = 'UniformInf', smoothing_type: str | int = 'zadrozny-elkan', scoring: Any = 'AUC',
        cv: Any = None, subsample: Any = None, min_class_rows: Any = 1, rf_no_trees: int = 100, rf_no_sel_attr: int = 0,
        rf_sample_prop: float = 0.0, attr_evaluation_instances: int = 0, binary_evaluation: bool = False,
        binary_evaluate_numeric_attributes: bool = True, min_node_weight_est: float = 2.0,
        discretization_sample: int = 50, max_values4_exhaustive: int = 7, multiclass_evaluation: int = 1,
        discretization_lookahead: int = 3, max_values4_greedy: int = 30, relief_iterations: int = 0,
        k_nearest_equal: int = 10, k_nearest_exp_rank: int = 70, quotient_exp_rank_distance: float = 20.0,
        num_attr_proportion_equal: float = 0.04, num_attr_proportion_different: float = 0.1,
        rf_multiple_est: bool = False, rf_prop_weighted_trees: float = 0.0, rf_no_terminals: int = 0,
        min_node_weight_tree: float = 5.0, rel_min_node_weight: float = 0.0, major_class_proportion: float = 1.0,
        min_non_majority_weight: float = 0.0, rf_predict_class: bool = False, n_jobs: int | None = None,
        cost_matrix: Any = None, random_state: Any = None) -> None: ...
