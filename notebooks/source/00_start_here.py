# %% [markdown]
# # 0. Start here
#
# Ten people visit your shop and a few of them buy. What share of *all* your visitors will buy? You cannot
# know, but you can say exactly how unsure you should be, and make a good decision anyway. That is Bayesian
# analysis, and this workbook takes you from its first rule to setting the price of an avocado.
#
# You need some Python, NumPy and pandas, and to have met a mean and a histogram. You need no calculus.
# Press **Shift+Enter** to run each cell in turn.
#
# **On Binder, your work is forgotten when you leave**, or after about ten idle minutes. Keep it with
# *File → Download*. On your own computer, saving is enough.
#
# The curve below is a belief about that share, after ten simulated visitors. Guess how many visitors it
# takes to halve the width of the shaded range, then drag the slider.

# %%
import bayeskit as bk

bk.widgets.beta_binomial()

# %% [markdown]
# Twice as many is not enough: it takes four or five times as many. Now drag it to 0, where every share is
# equally believable, and step forward with the arrow keys. Each buyer pulls the curve to the right.
#
# ### Exercise 0.1 (easy): your first answer
#
# Three visitors buy and nine leave without buying. What share bought? Replace the `...` and run the cell.
# Try the wrong answer `3 / 9` too, to see what it says.

# %%
share = ...  # a number between 0 and 1
bk.check("first-answer", share)

# %% [markdown]
# When you are stuck, run `bk.hint("first-answer")` for one hint at a time, or `bk.solution("first-answer")`
# for the worked answer. You can skip any exercise, since nothing later depends on it.
#
# ## The chapters
#
# Each takes about an hour. The short route is the six in bold, and then chapter 15 on your own data.
#
# | Part | Chapters |
# |:--|:--|
# | Beliefs | [**1. Probability**](01_probability.ipynb) · [**2. Grid approximation**](02_grid_approximation.ipynb) · [**3. Priors and reporting**](03_priors_and_reporting.ipynb) |
# | Decisions | [**4. A/B testing**](04_ab_testing.ipynb) · [5. Decision analysis](05_decision_analysis.ipynb) |
# | Models | [**6. Regression**](06_regression.ipynb) · [7. MCMC](07_mcmc.ipynb) · [8. PyMC models](08_pymc_models.ipynb) · [9. Model comparison](09_model_comparison.ipynb) |
# | Case studies | [**10. Avocado pricing**](10_avocado_pricing.ipynb) · [11. Ozone forecasts](11_ozone_forecasts.ipynb) · [12. Café popularity](12_cafe_popularity.ipynb) |
# | Going further | [13. Generalized models](13_generalized_models.ipynb) · [14. Hierarchical models](14_hierarchical_models.ipynb) · [15. Your own data](15_your_own_data.ipynb) |
#
# ## Your progress
#
# This table reads the verdicts in your saved notebooks, so save first. In a terminal, it is `bayeskit progress`.

# %%
bk.progress()

# %% [markdown]
# Next: [1. Probability](01_probability.ipynb).
