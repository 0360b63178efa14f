//! Trains a 784-64-10 perceptron on MNIST in floating point, quantizes it, and times each kernel.
//!
//! ```sh
//! cargo run --release -p dossier-engine --example mnist -- FOLDER
//! ```
//!
//! `FOLDER` holds the four standard files, unzipped, such as `train-images-idx3-ubyte`.

use std::{env, error::Error, fs, path::Path, time::Instant};

use dossier_engine::{Bits, Kernel, Matrix, Q12};
use oorandom::Rand32;

const PIXELS: usize = 784;
const HIDDEN: usize = 64;
const DIGITS: usize = 10;
const EPOCHS: usize = 15;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Pixels from 0 to 1, and the digit.
type Example = (Vec<f32>, usize);

struct Layer {
    weights: Vec<f32>, // (outputs, inputs)
    biases: Vec<f32>,  // (outputs)
}

fn main() -> Result<()> {
    let folder = env::args().nth(1).ok_or("name the folder that holds the MNIST files")?;
    let (training, tests) = (read(folder.as_ref(), "train")?, read(folder.as_ref(), "t10k")?);
    let layers = train(&training);
    let percent = |guess: &dyn Fn(&[f32]) -> usize| {
        let right = tests.iter().filter(|(pixels, digit)| guess(pixels) == *digit).count();
        100.0 * right as f32 / tests.len() as f32
    };
    let in_float = percent(&|pixels| best(&layers[1].apply(&relu(layers[0].apply(pixels)))));
    println!("float: {in_float:.2}% of {} digits", tests.len());

    for bits in [Bits::Sixteen, Bits::Eight, Bits::Four] {
        let [first, second] = [layers[0].quantize(bits)?, layers[1].quantize(bits)?];
        let guess = |pixels: &[f32]| {
            let hidden: Vec<Q12> =
                first(&fixed(pixels)).into_iter().map(|x| x.max(Q12::ZERO)).collect();
            best(&second(&hidden))
        };
        println!("{} bits: {:.2}%", bits as u8, percent(&guess));
    }

    let matrix =
        Matrix::quantize(&layers[0].weights, PIXELS, Bits::Sixteen).ok_or("it diverged")?;
    let inputs: Vec<Q12> = tests.iter().flat_map(|(pixels, _)| fixed(pixels)).collect();
    for kernel in Kernel::available() {
        let start = Instant::now();
        inputs.chunks(PIXELS).try_for_each(|input| matrix.multiply(kernel, input).map(drop))?;
        println!(
            "{}: {:?} a digit in the first layer",
            kernel.name(),
            start.elapsed() / tests.len() as u32
        );
    }
    Ok(())
}

fn read(folder: &Path, set: &str) -> Result<Vec<Example>> {
    let file = |kind: &str, dimensions: u8| -> Result<Vec<u8>> {
        let path = folder.join(format!("{set}-{kind}-idx{dimensions}-ubyte"));
        let bytes = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let values = bytes
            .strip_prefix(&[0, 0, 8, dimensions])
            .and_then(|rest| rest.get(4 * usize::from(dimensions)..));
        Ok(values.ok_or(format!("{} is not an IDX file of bytes", path.display()))?.into())
    };
    let (images, labels) = (file("images", 3)?, file("labels", 1)?);
    if labels.is_empty() || images.len() != PIXELS * labels.len() {
        return Err(format!("the {set} files do not hold one 28 by 28 image for each label").into());
    }
    let example = |(image, digit): (&[u8], u8)| {
        (image.iter().map(|&p| f32::from(p) / 255.0).collect(), digit.into())
    };
    Ok(images.chunks(PIXELS).zip(labels).map(example).collect())
}

/// Plain gradient descent on cross-entropy, one example at a time.
fn train(examples: &[Example]) -> [Layer; 2] {
    let mut random = Rand32::new(98);
    let [mut first, mut second] = [(PIXELS, HIDDEN), (HIDDEN, DIGITS)].map(|(inputs, outputs)| {
        let weight = |_| (random.rand_float() - 0.5) * (6.0 / inputs as f32).sqrt();
        Layer { weights: (0..inputs * outputs).map(weight).collect(), biases: vec![0.0; outputs] }
    });
    let steps = EPOCHS * examples.len();
    for step in 0..steps {
        let (pixels, digit) = &examples[random.rand_range(0..examples.len() as u32) as usize];
        let hidden = relu(first.apply(pixels));
        let scores = second.apply(&hidden);
        let powers: Vec<f32> =
            scores.iter().map(|score| (score - scores[best(&scores)]).exp()).collect();
        let total: f32 = powers.iter().sum();
        let errors: Vec<f32> =
            (0..DIGITS).map(|at| powers[at] / total - f32::from(at == *digit)).collect();
        let blame = |at: usize| {
            (0..DIGITS).map(|out| errors[out] * second.weights[out * HIDDEN + at]).sum()
        };
        let earlier: Vec<f32> =
            (0..HIDDEN).map(|at| if hidden[at] > 0.0 { blame(at) } else { 0.0 }).collect();
        let rate = 0.02 * (1.0 - step as f32 / steps as f32);
        second.learn(&hidden, &errors, rate);
        first.learn(pixels, &earlier, rate);
    }
    [first, second]
}

impl Layer {
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let rows = self.weights.chunks(input.len()).zip(&self.biases);
        rows.map(|(row, bias)| bias + row.iter().zip(input).map(|(w, x)| w * x).sum::<f32>())
            .collect()
    }

    fn learn(&mut self, input: &[f32], errors: &[f32], rate: f32) {
        for ((row, bias), error) in
            self.weights.chunks_mut(input.len()).zip(&mut self.biases).zip(errors)
        {
            row.iter_mut().zip(input).for_each(|(weight, x)| *weight -= rate * error * x);
            *bias -= rate * error;
        }
    }

    /// The same layer in integers.
    fn quantize(&self, bits: Bits) -> Result<impl Fn(&[Q12]) -> Vec<Q12> + use<>> {
        let inputs = self.weights.len() / self.biases.len();
        let (matrix, biases) = (
            Matrix::quantize(&self.weights, inputs, bits).ok_or("it diverged")?,
            fixed(&self.biases),
        );
        Ok(move |input: &[Q12]| {
            let sums = matrix.multiply(Kernel::best(), input).expect("the matrix is in memory");
            sums.into_iter().zip(&biases).map(|(sum, &bias)| sum + bias).collect()
        })
    }
}

fn fixed(values: &[f32]) -> Vec<Q12> {
    values.iter().map(|value| Q12((value * 4096.0).round() as i32)).collect()
}

fn relu(values: Vec<f32>) -> Vec<f32> {
    values.into_iter().map(|value| value.max(0.0)).collect()
}

fn best<T: PartialOrd>(scores: &[T]) -> usize {
    (1..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best })
}
