#include "engine/bot/gomoku/tuner/fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace tictactoe::bot::gomoku {
namespace {

using Reals = std::array<double, kWeights>;

constexpr int kBatch = 256;
constexpr double kFirstStep = 1;
// A pull toward 0, so that a few examples cannot run away with a rare weight.
constexpr double kDecay = 2e-9;

Reals ToReals(const Weights::Numbers& numbers) {
  Reals reals;
  std::ranges::copy(numbers, reals.begin());
  return reals;
}

// What `weights` make of each option's chance.
std::vector<double> Chances(const Reals& weights, const Example& example) {
  std::vector<double> chances;
  chances.reserve(example.options.size());
  for (const Sum& sum : example.options) {
    double total = 0;
    for (const Term term : sum) total += weights[term.weight] * term.times;
    chances.push_back(total / kWeightScale);
  }
  const double most = std::ranges::max(chances);
  double all = 0;
  for (double& chance : chances) all += chance = std::exp(chance - most);
  for (double& chance : chances) chance /= all;
  return chances;
}

void AddGradient(const Reals& weights, const Example& example,
                 Reals& gradient) {
  std::vector<double> errors = Chances(weights, example);
  errors[0] -= example.chance;
  errors[1] -= 1 - example.chance;
  for (size_t i = 0; i < errors.size(); ++i) {
    const double slope = errors[i] / kWeightScale / kBatch;
    for (const Term term : example.options[i]) {
      gradient[term.weight] += slope * term.times;
    }
  }
}

}  // namespace

double Loss(const Weights::Numbers& numbers,
            std::span<const Example> examples) {
  const Reals weights = ToReals(numbers);
  double loss = 0;
  for (const Example& example : examples) {
    const std::vector<double> chances = Chances(weights, example);
    loss -= example.chance * std::log(chances[0] + 1e-12) +
            (1 - example.chance) * std::log(chances[1] + 1e-12);
  }
  return loss / static_cast<double>(examples.size());
}

// Adam (Kingma and Ba), with steps that shrink to nothing.
Weights::Numbers Fit(const Weights::Numbers& numbers,
                     std::span<const Example> examples, int steps) {
  Reals weights = ToReals(numbers);
  Reals mean = {};
  Reals square = {};
  std::mt19937_64 dice(examples.size());
  for (int step = 1; step <= steps && !examples.empty(); ++step) {
    Reals gradient = {};
    for (int i = 0; i < kBatch; ++i) {
      AddGradient(weights, examples[dice() % examples.size()], gradient);
    }
    const double size = kFirstStep * (steps - step) / steps *
                        std::sqrt(1 - std::pow(0.999, step));
    for (int i = 0; i < kWeights; ++i) {
      if (gradient[i] == 0 && square[i] == 0) continue;
      const double slope = gradient[i] + kDecay * weights[i];
      mean[i] += 0.1 * (slope - mean[i]);
      square[i] += 0.001 * (slope * slope - square[i]);
      weights[i] -= size * mean[i] / (std::sqrt(square[i]) + 1e-9);
    }
  }
  Weights::Numbers fitted;
  std::ranges::transform(weights, fitted.begin(), [](double weight) {
    return static_cast<int>(std::lround(weight));
  });
  return fitted;
}

}  // namespace tictactoe::bot::gomoku
